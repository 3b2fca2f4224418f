/* The start of every generated program. It has no globals, since the ranks may share them. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check_condition(condition, __LINE__)

static inline void check_condition(int is_true, int line)
{
  if (!is_true) {
    fprintf(stderr, "wrong result at line %d\n", line);
    abort();
  }
}

static inline int get_rank(MPI_Comm comm)
{
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

static inline int get_size(MPI_Comm comm)
{
  int size = 0;
  MPI_Comm_size(comm, &size);
  return size;
}

/* Whether this rank has its bit in the mask. */
static inline int is_rank_in_mask(int mask)
{
  return mask >> get_rank(MPI_COMM_WORLD) & 1;
}

static inline void fill_sequence(int* cells, int count, int first)
{
  for (int i = 0; i < count; i++)
    cells[i] = first + i;
}

static inline int is_sequence(const int* cells, int count, int first, int step)
{
  int is_true = 1;
  for (int i = 0; i < count; i++)
    is_true &= cells[i] == first + i * step;
  return is_true;
}

static inline void add_ints(void* in, void* inout, int* count, MPI_Datatype* type) /* NOLINT: MPI's signature */
{
  (void)type;
  for (int i = 0; i < *count; i++)
    ((int*)inout)[i] += ((int*)in)[i];
}

static inline void ignore_error(MPI_Comm* comm, int* code, ...) /* NOLINT: MPI's signature */
{
  (void)comm;
  (void)code;
}

/* One function for each completion call. `statuses` is a scratch array or MPI_STATUSES_IGNORE. */

static inline MPI_Status* get_status(MPI_Status* statuses, int index)
{
  return statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : &statuses[index];
}

static inline void complete_with_wait(int count, MPI_Request* requests, MPI_Status* statuses)
{
  for (int i = count; i-- > 0;)
    MPI_Wait(&requests[i], get_status(statuses, i));
}

static inline void complete_with_waitany(int count, MPI_Request* requests, MPI_Status* statuses)
{
  for (int i = 0, index = 0; i < count; i++)
    MPI_Waitany(count, requests, &index, get_status(statuses, i));
}

static inline void complete_with_test(int count, MPI_Request* requests, MPI_Status* statuses)
{
  for (int i = 0; i < count; i++) {
    /* SMPI may leave the flag of a null request unwritten. */
    for (int done = requests[i] == MPI_REQUEST_NULL; !done;)
      MPI_Test(&requests[i], &done, get_status(statuses, i));
  }
}

static inline void complete_with_testall(int count, MPI_Request* requests, MPI_Status* statuses)
{
  for (int done = 0; !done;)
    MPI_Testall(count, requests, &done, statuses);
}

/* SMPI's MPI_Testany skips some requests, so a wait follows. */
static inline void complete_with_testany(int count, MPI_Request* requests, MPI_Status* statuses)
{
  for (int i = 0, index = 0, done = 0; i < 2 * count; i++)
    MPI_Testany(count, requests, &index, &done, get_status(statuses, 0));
  MPI_Waitall(count, requests, statuses);
}

static inline void complete_with_some(int (*complete_some)(int, MPI_Request*, int*, int*, MPI_Status*), int count,
                                      MPI_Request* requests, MPI_Status* statuses)
{
  int indexes[16];
  for (int remaining = count, done = 0; remaining > 0 && done != MPI_UNDEFINED; remaining -= done)
    complete_some(count, requests, &done, indexes, statuses);
}
