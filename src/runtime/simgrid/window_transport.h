/* SMPI's window as a model of time: it sends the messages of one-sided calls and writes their trace, but moves no data.
 *
 * Its base is MPI_BOTTOM and its size is unlimited. A transfer between MPI_BOTTOM and displacement 0 has null buffers
 * at both ends, which SimGrid does not copy. Two private counters of the window are overwritten; each is located once,
 * by its value. One counts open epochs, and SMPI rejects transfers when a mix of fences and MPI_Win_start makes it 0.
 * The other gives each accumulate a new tag, for which the communicator then keeps an entry for ever. */
#ifndef SMPI_LEAKS_SIMGRID_WINDOW_TRANSPORT_H
#define SMPI_LEAKS_SIMGRID_WINDOW_TRANSPORT_H

#include <smpi/smpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Collective over `comm`. As in SMPI, each MPI_Barrier on `parent` then waits for the window's transfers. */
MPI_Win window_transport_create(MPI_Comm comm, MPI_Comm parent, bool is_shared);
void window_transport_free(MPI_Win window, MPI_Comm parent);

void window_transport_run_fence(MPI_Win window, int assertions);

/* MPI_Win_post and MPI_Win_complete, which do not wait for their peers, whatever smpi/send-is-detached-thresh is. */
void window_transport_post_exposure(MPI_Win window, MPI_Group origins, int assertions);
void window_transport_complete_access(MPI_Win window);

/* MPI_Win_flush without a trace event. */
void window_transport_flush_target(MPI_Win window, int target_rank);

/* Returns an operator that changes nothing, but unlike MPI_NO_OP makes MPI_Get_accumulate send its origin. */
MPI_Op window_transport_get_operator(void);

/* `count` is the window's number of accumulates since its last fence without MPI_MODE_NOPRECEDE. Limits it, and returns
 * its new value. */
int window_transport_limit_accumulate_count(MPI_Win window, int count);

/* `type` is predefined. `is_equal` is the outcome of the comparison, on which the second message depends. */
void window_transport_compare_and_swap(MPI_Win window, MPI_Datatype type, int target_rank, bool is_equal);

#ifdef __cplusplus
}
#endif

#endif
