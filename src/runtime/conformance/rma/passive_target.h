/* The calls that lock, unlock and flush, and MPI_Win_sync. */
#ifndef SMPI_LEAKS_RMA_PASSIVE_TARGET_H
#define SMPI_LEAKS_RMA_PASSIVE_TARGET_H

void passive_target_init(void);

#endif
