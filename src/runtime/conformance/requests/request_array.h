/* The request array of a wait or test call, and the parallel array of transfers that SMPI's function receives. */
#ifndef SMPI_LEAKS_REQUESTS_REQUEST_ARRAY_H
#define SMPI_LEAKS_REQUESTS_REQUEST_ARRAY_H

#include "runtime/conformance/requests/engine.h"

static constexpr int EMBEDDED_REQUEST_COUNT = 16;

struct request_array {
  int count;
  MPI_Request* handles;      /* the program's */
  struct request** requests; /* nullptr for a null or inactive request */
  MPI_Request* transfers;    /* null unless the request is one traced transfer; SMPI overwrites them */
  MPI_Status* statuses;      /* for SMPI, whose trace takes a wildcard's source from them */
  int active_count;
  int transfer_count;
  int complete_count; /* when the call began */
  struct request* embedded_requests[EMBEDDED_REQUEST_COUNT];
  MPI_Request embedded_transfers[EMBEDDED_REQUEST_COUNT];
  MPI_Status embedded_statuses[EMBEDDED_REQUEST_COUNT];
};

/* Returns an error code unless each of the `count` `handles` is null or a request of the calling rank. */
int request_array_validate_handles(int count, const MPI_Request* handles);

/* Also validates `handles`, and returns that error code; `array` must be destroyed either way. With `waits_for_all`
 * false, `transfers` has only those that SMPI can wait for among others.
 */
int request_array_init(struct request_array* array, int count, MPI_Request* handles, bool waits_for_all);
void request_array_destroy(struct request_array* array);

/* Lets the engine process the transfers that SMPI has finished, and polls the requests that SMPI has not seen. Returns
 * the number of complete requests. */
int request_array_collect_results(struct request_array* array, bool waits_for_all);

/* Returns the index of the first request that is complete after a poll, or MPI_UNDEFINED. With `follows_smpi_test`, it
 * skips those for which SMPI's MPI_Testany has just failed. */
int request_array_poll_any(struct request_array* array, bool follows_smpi_test);

/* Blocks until a request is complete. `active_count` must not be 0. */
void request_array_wait_for_any(struct request_array* array);

/* Reports the request at `index`, which is complete, null or inactive, to the program. Returns its error code. */
int request_array_report_request(struct request_array* array, int index, MPI_Status* status);

#endif
