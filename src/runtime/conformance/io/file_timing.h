/* The simulated time of file calls.
 *
 * With real files, each rank has a device of its own, which serves its accesses in the order of their calls. An access
 * takes 10 microseconds plus its bytes at 200 MB/s for a read, or at 100 MB/s for a write. A blocking
 * collective call also takes 10 microseconds, and ends only when all members have arrived. With simulated storage, the
 * current call is repeated on SMPI's file, whose results are discarded (disk_model.h). */
#ifndef SMPI_LEAKS_IO_FILE_TIMING_H
#define SMPI_LEAKS_IO_FILE_TIMING_H

#include "runtime/conformance/io/file.h"

void file_timing_init(int rank_count);
void file_timing_destroy(void);

/* Blocks until all members of `file` have made the current call. `has_valid_arguments` is about this rank's. */
void file_timing_wait_for_members(struct file* file, bool has_valid_arguments);

/* Queues an access to a real file on the calling rank's device. Returns the seconds until it is complete. */
double file_timing_reserve_device(enum access_direction direction, int64_t byte_count);

/* For a query whose result other ranks may change, so that a loop that repeats it lets them run. */
void file_timing_wait_for_query(const struct file* file);

#endif
