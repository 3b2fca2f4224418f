/* The members of MPI_Status that are private to the implementation. SMPI's `count` is an int, so the higher bits of a
 * byte count are stored in `cancelled`, above its flag. */
#ifndef SMPI_LEAKS_OBJECTS_STATUS_H
#define SMPI_LEAKS_OBJECTS_STATUS_H

#include <smpi/smpi.h>
#include <stdint.h>

static inline MPI_Status status_make_empty(void)
{
  return (MPI_Status){.MPI_SOURCE = MPI_ANY_SOURCE, .MPI_TAG = MPI_ANY_TAG};
}

/* The status of a receive from MPI_PROC_NULL. */
static inline MPI_Status status_make_null_process(void)
{
  return (MPI_Status){.MPI_SOURCE = MPI_PROC_NULL, .MPI_TAG = MPI_ANY_TAG};
}

/* Copies all but MPI_ERROR, which only the calls that complete several requests set. */
static inline void status_copy_result(MPI_Status* destination, MPI_Status source)
{
  destination->MPI_SOURCE = source.MPI_SOURCE;
  destination->MPI_TAG = source.MPI_TAG;
  destination->count = source.count;
  destination->cancelled = source.cancelled;
}

static inline int64_t status_get_byte_count(const MPI_Status* status)
{
  return (int64_t)((uint64_t)((uint32_t)status->cancelled >> 1) << 32 | (uint32_t)status->count);
}

static inline void status_set_byte_count(MPI_Status* status, int64_t byte_count)
{
  status->count = (int)(uint32_t)byte_count;
  status->cancelled = (int)((uint32_t)((uint64_t)byte_count >> 32 << 1) | ((uint32_t)status->cancelled & 1));
}

static inline bool status_is_cancelled(const MPI_Status* status)
{
  return (status->cancelled & 1) != 0;
}

static inline void status_set_cancelled(MPI_Status* status, bool is_cancelled)
{
  status->cancelled = (status->cancelled & ~1) | (int)is_cancelled;
}

#endif
