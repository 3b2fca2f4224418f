/* One transfer, blocking or non-blocking, from the call that begins it to its completion. Operations are the only
 * interface to the message checks and the buffer checks.
 *
 * The call that begins an operation holds its first reference. If the operation is pending when that call returns, its
 * request, its window, or both hold the references. */
#ifndef SMPI_LEAKS_OPERATIONS_OPERATION_H
#define SMPI_LEAKS_OPERATIONS_OPERATION_H

#include "runtime/checks/bounds/buffer_bounds.h"
#include "runtime/checks/buffers/buffer_access.h"
#include "runtime/checks/operations/point_to_point_parameters.h"

struct operation;

/* The fields of the MPI_Status of a completed receive. */
struct receive_status {
  int source_comm_rank; /* ANY_PEER if the status identifies no message */
  int tag;
};

#define NO_RECEIVE_STATUS ((struct receive_status){ANY_PEER, ANY_TAG})

/* The state of an operation when the call that began or restarted it returns. */
enum operation_outcome {
  OPERATION_FAILED,    /* nothing was sent or received */
  OPERATION_COMPLETED, /* the call was blocking */
  OPERATION_PENDING
};

/* Creates an operation. Call it before SMPI, which may abort on the send or run the receiver first. `parameters` is
 * nullptr unless the call is point-to-point. A persistent operation is created inactive. */
struct operation* operation_begin(struct call_context* context, const struct point_to_point_parameters* parameters);

/* Adds a buffer, and returns its empty byte set for the caller to fill. */
struct byte_set* operation_add_buffer(struct operation* operation, enum buffer_access access,
                                      struct buffer_origin origin);

/* Call after all buffers are added and before SMPI accesses them. `outlives_call` is false for a blocking call.
 * `request` is the address of the call's output request, or nullptr. */
void operation_check_buffers(struct operation* operation, struct call_context* context, bool outlives_call,
                             const void* request);

/* Call when SMPI returns. Releases the call's reference, unless `outcome` is OPERATION_PENDING or the call is a
 * restart. */
void operation_record_return(struct operation* operation, struct call_context* context, enum operation_outcome outcome,
                             struct receive_status status);

/* Starts a persistent `operation`. Call operation_record_return afterwards. */
void operation_restart(struct operation* operation, struct call_context* context);

/* Replaces MPI_ANY_SOURCE by `source_comm_rank`, which the scheduler has selected. */
void operation_set_source(struct operation* operation, int source_comm_rank);

/* Records that a matched probe has found the message `probed`. Returns an operation that only describes it. */
struct operation* operation_match_message(struct call_context* context, const struct message_descriptor* probed);

/* `operation` must be point-to-point. */
const struct point_to_point_parameters* operation_get_parameters(const struct operation* operation);

/* Call after MPI_Cancel has succeeded. */
void operation_cancel(struct operation* operation);

/* Records that the message has arrived. The buffers stay pending until operation_complete. */
void operation_complete_receive(struct operation* operation, struct receive_status status);

/* Call when the rank blocks in `wait` until `operation` completes. The rank cannot modify the buffers meanwhile, so
 * they are checked now, while they may still be in the processor's cache. */
void operation_check_before_wait(struct operation* operation, const struct call_context* wait);

/* Call when the completion is returned to the application. Checks the buffers, which are then no longer pending. */
void operation_complete(struct operation* operation, struct call_context* context);

/* Call for MPI_Request_free on the request that was created at `creation_stack`. A receive that no message ever matches
 * is then a leak. The buffer of a send stays pending until a receive matches it. */
void operation_record_request_free(struct operation* operation, struct call_context* context, stack_id creation_stack);

/* Completes a send whose request was freed, and releases the reference of `freed_sends`, which must no longer contain
 * it. `context` is the matching receive or the sender's MPI_Finalize. */
void operation_complete_freed_send(void* operation, struct call_context* context);

/* Ends the operation in progress on `world_rank`, whose call has not returned although the rank continues: the call
 * failed, and its error handler is running or has exited it. Its send is cancelled. Its receive, which may have been
 * truncated, counts as completed. */
void operation_fail_in_progress(int world_rank);

/* Discards the violations on the buffers of `operation`, when another finding explains why it never completes. */
void operation_exempt_buffers(struct operation* operation);

/* Adds a reference, and returns `operation`. */
struct operation* operation_ref(struct operation* operation);

/* Releases a reference, and frees `operation` with the last. A pending transfer then continues untracked. `operation`
 * may be nullptr. */
void operation_unref(struct operation* operation);

bool operation_has_pending_buffers(const struct operation* operation);

/* `operation` may be nullptr. */
bool operation_is_persistent(const struct operation* operation);

/* Returns whether the completion status is needed to identify the received message. `operation` may be nullptr. */
bool operation_is_status_required(const struct operation* operation);

/* Returns the point-to-point operation of the call `context` if that call has not returned, else nullptr. */
const struct operation* operation_find_in_progress(const struct call_context* context);

#endif
