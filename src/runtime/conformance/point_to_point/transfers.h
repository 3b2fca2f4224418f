/* Translates one send or receive of the program to a transfer of SMPI. */
#ifndef SMPI_LEAKS_POINT_TO_POINT_TRANSFERS_H
#define SMPI_LEAKS_POINT_TO_POINT_TRANSFERS_H

#include "runtime/conformance/requests/engine.h"

struct transfer_arguments {
  enum transfer_mode mode;
  struct typed_buffer buffer;
  int peer; /* a rank in `communicator->peers`, MPI_ANY_SOURCE or MPI_PROC_NULL */
  int tag;
  struct communicator* communicator;
};

/* The methods of a request that is one such transfer. */
extern const struct request_methods transfer_methods;

static inline struct transfer_arguments transfers_make_arguments(enum transfer_mode mode, const void* buffer, int count,
                                                                 MPI_Datatype type, int peer, int tag, MPI_Comm comm)
{
  return (struct transfer_arguments){mode, typed_buffer_from_arguments(buffer, count, type), peer, tag,
                                     communicator_from_handle(comm)};
}

/* Returns the rank in the transport of `peer`, which may be special. */
static inline int transfers_get_transport_rank(const struct communicator* communicator, int peer)
{
  return peer < 0 ? peer : peer + communicator->peer_offset;
}

/* Returns the world rank to which a send goes, and NO_RANK for a receive or MPI_PROC_NULL. */
int transfers_get_receiver(const struct transfer_arguments* arguments);

/* Stages the buffer in `*staged`, and returns the transfer. */
struct transfer transfers_stage_buffer(const struct transfer_arguments* arguments, struct staged_buffer* staged);

/* Adds `smpi_request`, which is the transfer of `arguments` with the buffer `staged`, to `request`. */
void transfers_add_part(struct request* request, const struct transfer_arguments* arguments, MPI_Request smpi_request,
                        struct staged_buffer staged, bool is_traced);

/* Posts a transfer as a part of `request`. With `is_traced`, a trace shows it as a non-blocking call. */
void transfers_post_part(struct request* request, const struct transfer_arguments* arguments, bool is_traced);

/* Whether a status of SMPI can hold the length of each message that fits into the buffer. */
static inline bool transfers_fits_smpi_status(const struct transfer_arguments* arguments)
{
  return typed_buffer_get_size(arguments->buffer) <= UINT32_MAX;
}

/* Ends a receive for which a blocking call of SMPI has returned `smpi_status`. Returns its error code. */
int transfers_end_blocking_receive(const struct transfer_arguments* arguments, struct staged_buffer* staged,
                                   MPI_Status smpi_status, MPI_Status* status);

/* The `cancel` method of such a request. */
int transfers_cancel_request(struct request* request);

void transfers_install_calls(void);

#endif
