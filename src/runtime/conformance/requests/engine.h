/* The completion engine: the state of a request, and its progress.
 *
 * A pending request has transfers of SMPI and a count of events; a delay is an event that a timer signals. The engine
 * reads the state of a transfer without a simulated call, so polling changes neither the clock nor the order in which
 * ranks run. It finishes and removes each complete transfer, and when nothing remains the request is complete. Its
 * status is then stored until a call reports it to the program. A rank blocks only in SimGrid, on transfers and on its
 * wakeup, so a deadlock is detected. A request that is freed while pending becomes an orphan, which is polled after
 * each call of its rank. */
#ifndef SMPI_LEAKS_REQUESTS_ENGINE_H
#define SMPI_LEAKS_REQUESTS_ENGINE_H

#include "runtime/conformance/datatypes/staging.h"
#include "runtime/conformance/requests/request.h"
#include "runtime/objects/request_header.h"
#include "runtime/simgrid/sim_transfers.h"

struct request_part {
  MPI_Request transfer;
  struct staged_buffer buffer; /* its type is nullptr if the request's owner has posted the transfer */
  bool is_traced;              /* the program's wait or test for it is a call of SMPI's */
  bool sets_status;            /* a receive of the program, on the communicator `error_owner` */
  int peer;                    /* the source or destination argument of the program */
};

/* What distinguishes the kinds of requests. Each may be nullptr, and returns an error code. */
struct request_methods {
  int (*cancel)(struct request* request);
  int (*query)(struct request* request, MPI_Status* status); /* replaces the stored status and error code */
  int (*release)(struct request* request);                   /* runs when the program's handle is released */
};

struct request {
  struct request_header header;
  bool is_persistent;
  bool has_transport_error; /* SMPI has detected `error` */
  int world_rank;
  int event_count; /* those that are not signalled yet */
  int part_count;
  int part_capacity;
  int error;
  MPI_Status status;
  struct request_part* parts;
  void* error_owner;
  request_finisher* finish;
  void* data; /* of `finish` and `methods` */
  const struct request_methods* methods;
  void* schedule; /* the scheduler's data, which is freed with the request */
  struct request_part first_part;
};

void engine_init(int rank_count);
void engine_destroy(void);

/* `callback` is called when a request with a `schedule` becomes complete. */
void engine_set_completion_callback(void (*callback)(struct request* request));

struct wakeup* engine_get_wakeup(int world_rank);

/* Takes the simulated time of a test that has failed without a test of SMPI's. It grows until engine_reset_delay. */
void engine_delay_poll(int world_rank);
void engine_reset_delay(int world_rank);

/* Describes an error that SMPI has detected in a receive as that of the current call, and returns it. */
[[gnu::cold]] int engine_describe_transport_error(int error);

/* Stages `buffer` in `*staged`, and returns its transfer with `transport_rank`. */
struct transfer engine_stage_transfer(enum transfer_mode mode, struct typed_buffer buffer, MPI_Comm transport,
                                      int transport_rank, int tag, struct staged_buffer* staged);

/* Blocks until one of the `count` pending `requests` of the calling rank is complete, and polls all. */
void engine_wait_for_any(struct request* const* requests, int count);

/* Returns nullptr unless the program holds the request `handle`. */
static inline struct request* request_from_handle(MPI_Request handle)
{
  struct request* request = (struct request*)object_from_handle(KIND_REQUEST, handle);
  return request != nullptr && object_has_handle(request) ? request : nullptr;
}

/* Takes over the reference to `part.transfer`. */
void request_add_part(struct request* request, struct request_part part);

/* Makes an inactive request pending, without parts. */
void request_restart(struct request* request);

/* Returns whether the active `request` is complete. Other ranks may run, here and below. */
bool request_poll(struct request* request);
void request_wait(struct request* request);

/* Releases the program's handle, and returns the error code of the `release` method. */
int request_release_handle(struct request* request);

/* Stores the status of the complete `request`, except for MPI_ERROR, unless `status` is MPI_STATUS_IGNORE. Returns its
 * error code, which it makes that of the current call. */
int request_get_result(struct request* request, MPI_Status* status);

#endif
