/* One-sided communication.
 *
 * A transfer first takes its simulated time in SMPI's window, which moves no data (simgrid/window_transport.h). Before
 * the call returns, the origin then accesses the target's memory itself, and no other rank runs meanwhile. So each
 * transfer is atomic, all are ordered, none needs the target to make progress, and synchronization only has to order
 * the epochs and to wait for the simulated messages. The memory model is MPI_WIN_UNIFIED. */
#ifndef SMPI_LEAKS_RMA_RMA_H
#define SMPI_LEAKS_RMA_RMA_H

void rma_init(int rank_count);
void rma_destroy(void);

#endif
