/* MPI-IO.
 *
 * Each rank's file object has its view and its individual pointer. The members of one MPI_File_open share one record,
 * with the descriptor and the shared pointer. An access moves all of its data when it is called, without yielding to
 * another rank, so every access is atomic; its request only takes simulated time. A collective call that changes the
 * shared record is executed once, by the last member to arrive (file_collectives.h). The storage is either POSIX files
 * or, for SimGrid's disk model, a table of sizes (storage.h); file_timing.h determines the time for both. */
#ifndef SMPI_LEAKS_IO_IO_H
#define SMPI_LEAKS_IO_IO_H

void io_init(int rank_count);
void io_destroy(void);

#endif
