/* Fences, and MPI_Win_post, MPI_Win_start, MPI_Win_complete, MPI_Win_wait and MPI_Win_test. SMPI's fence is always a
 * barrier, and its MPI_Win_start always waits for the posts, so a transfer never precedes the target's epoch. */
#ifndef SMPI_LEAKS_RMA_ACTIVE_TARGET_H
#define SMPI_LEAKS_RMA_ACTIVE_TARGET_H

void active_target_init(void);

#endif
