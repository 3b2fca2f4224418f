/* Checks collectives on the communicators that have no counterpart in SMPI, and on those in another order. */
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>

static void check_collectives(MPI_Comm comm, int count)
{
  int rank, size;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  int *own = calloc(count, sizeof *own), *all = calloc((size_t)size * count, sizeof *all), last = count - 1;
  own[last] = rank;
  MPI_Allreduce(own, all, count, MPI_INT, MPI_SUM, comm);
  assert(all[last] == size * (size - 1) / 2);
  all[last] = -1;
  MPI_Reduce(own, all, count, MPI_INT, MPI_MAX, size - 1, comm);
  assert(rank != size - 1 || all[last] == size - 1);
  MPI_Allgather(own, count, MPI_INT, all, count, MPI_INT, comm);
  for (int member = 0; member < size; member++)
    assert(all[member * count + last] == member);
  MPI_Scatter(all, count, MPI_INT, own, count, MPI_INT, 0, comm);
  assert(own[last] == rank);
  for (int member = 0; member < size; member++)
    all[member * count + last] = -1;
  MPI_Gather(own, count, MPI_INT, all, count, MPI_INT, size / 2, comm);
  for (int member = 0; rank == size / 2 && member < size; member++)
    assert(all[member * count + last] == member);
  MPI_Bcast(own, count, MPI_INT, size / 2, comm);
  assert(own[last] == size / 2);
  MPI_Barrier(comm);
  free(own);
  free(all);
}

static void check_and_free(MPI_Comm* comm)
{
  check_collectives(*comm, 1);
  check_collectives(*comm, 5000);
  MPI_Comm_free(comm);
}

int main(int argc, char** argv)
{
  MPI_Comm half, inter, comm;
  MPI_Request request;
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  check_collectives(MPI_COMM_WORLD, 1);
  check_collectives(MPI_COMM_SELF, 1);
  MPI_Comm_idup(MPI_COMM_WORLD, &comm, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  check_and_free(&comm);
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, -rank, MPI_INFO_NULL, &comm);
  check_and_free(&comm);
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &comm);
  check_and_free(&comm);
  MPI_Comm_split(MPI_COMM_WORLD, rank < 3, 0, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, rank < 3 ? 3 : 0, 0, &inter);
  MPI_Intercomm_merge(inter, rank < 3, &comm);
  check_and_free(&comm);
  MPI_Comm_free(&inter);
  check_and_free(&half);
  MPI_Finalize();
  return 0;
}
