/* MPI_Put, MPI_Get, the accumulates and their request-based forms. */
#ifndef SMPI_LEAKS_RMA_TRANSFERS_H
#define SMPI_LEAKS_RMA_TRANSFERS_H

void transfers_init(void);

#endif
