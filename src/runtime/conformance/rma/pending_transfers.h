/* What the transport still holds of a rank's transfers.
 *
 * SMPI stores each transfer until a flush of its target, whose time is quadratic in their number. So the module
 * flushes a target that has too many. And SMPI's synchronization does not wait for an MPI_Rget, so the module does. */
#ifndef SMPI_LEAKS_RMA_PENDING_TRANSFERS_H
#define SMPI_LEAKS_RMA_PENDING_TRANSFERS_H

#include "runtime/objects/window.h"

enum { EVERY_TARGET = -1 };

/* Counts a transfer that the transport stores. Other ranks may run. */
void pending_transfers_count_transfer(struct window* window, int target_rank);

/* Call when the transport has flushed `target_rank`, which may be EVERY_TARGET. */
void pending_transfers_reset_count(struct window* window, int target_rank);

/* Stores a new request for the program in `*handle`. It takes over `smpi_request`, which may be MPI_REQUEST_NULL. */
void pending_transfers_publish_request(struct window* window, int target_rank, MPI_Request smpi_request,
                                       MPI_Request* handle);

/* Blocks until the requests for `target_rank`, which may be EVERY_TARGET, are complete. */
void pending_transfers_wait_for_requests(struct window* window, int target_rank);

/* Both resets the count and waits for the requests. */
void pending_transfers_record_flush(struct window* window, int target_rank);

#endif
