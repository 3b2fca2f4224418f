/* A request stands for any number of parts: transfers of SMPI, delays, and events that some rank signals. Its owner
 * adds all parts at once. The completion engine finishes the request, as its rank, when all of them are complete. */
#ifndef SMPI_LEAKS_REQUESTS_REQUEST_H
#define SMPI_LEAKS_REQUESTS_REQUEST_H

#include "runtime/objects/communicator.h"
#include "runtime/objects/datatype.h"

struct request;

/* Called once, when all parts are complete, also if the program has freed the request. It must not block. It frees
 * `state`, may set `*status`, which is empty, and returns the request's error code. */
typedef int request_finisher(void* state, MPI_Status* status);

/* Tags that no call of the program matches. The messages between two ranks with one tag match in order. */
enum internal_tag { TAG_COLLECTIVE = -2000000, TAG_COMMUNICATOR, TAG_WINDOW, TAG_FILE };

/* Returns a request of the calling rank, with one reference. Its errors go to the handler of `error_owner`, a
 * communicator, window or file to which it keeps a reference. `finish` may be nullptr. */
struct request* request_new(void* error_owner, request_finisher* finish, void* state);

/* These post a transfer at once, which no trace shows as a call. `transport_rank` is a rank in
 * `communicator->transport`, or MPI_PROC_NULL. The request stages `buffer`, and keeps references to what it needs. */
void request_add_send(struct request* request, struct typed_buffer buffer, struct communicator* communicator,
                      int transport_rank, int tag);
void request_add_receive(struct request* request, struct typed_buffer buffer, struct communicator* communicator,
                         int transport_rank, int tag);

/* Adds a transfer that the caller has started in SMPI, and takes ownership of it. */
void request_add_smpi_request(struct request* request, MPI_Request smpi_request);

void request_add_delay(struct request* request, double seconds);

/* Adds a part that is complete after one request_signal_event, which any rank may call. It may yield to other ranks. */
void request_add_event(struct request* request);
void request_signal_event(struct request* request);

/* Ends a call that has a blocking and a non-blocking form, and consumes the caller's reference. If `handle` is nullptr,
 * it waits for `request` and returns its error code; SimGrid detects it if that is a deadlock. Otherwise it stores the
 * program's handle there. `status` may be MPI_STATUS_IGNORE. */
int request_wait_or_publish(struct request* request, MPI_Request* handle, MPI_Status* status);

#endif
