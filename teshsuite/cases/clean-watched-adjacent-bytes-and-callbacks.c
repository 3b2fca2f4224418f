/* Legal accesses that are adjacent to a pending buffer. */
/* RANKS 2 */
/* WATCHED */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

struct flags {
  _Alignas(8) char first;
  char pending;
  char last;
};

static int stage[4];

/* GCC tests both fields with one load, which covers the one between them. */
static __attribute__((noipa)) int are_both_set(const struct flags* flags)
{
  return flags->first == 1 && flags->last == 1;
}

/* GCC may load the ghost cell speculatively. */
static __attribute__((noipa)) int sum_with_ghost(const int* cells, int count, int has_arrived)
{
  int sum = 0;
  for (int i = 1; i < count; i++)
    sum += has_arrived ? cells[0] : cells[i];
  return sum;
}

static void add_operands(void* in, void* inout, int* count, MPI_Datatype* type) /* NOLINT: MPI's signature */
{
  (void)type;
  for (int i = 0; i < *count; i++)
    ((int*)inout)[i] += ((int*)in)[i];
}

int main(int argc, char** argv)
{
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  struct flags flags = {0};
  int cells[8] = {0};
  int outgoing[4] = {1, 2, 3, 4};
  int sums[4];
  MPI_Op operator;
  MPI_Op_create(add_operands, 1, &operator);
  MPI_Request requests[4] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL, MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  MPI_Irecv(&flags.pending, 1, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(cells, 1, MPI_INT, 1 - rank, 1, MPI_COMM_WORLD, &requests[1]);
  MPI_Iallreduce(outgoing, sums, 4, MPI_INT, operator, MPI_COMM_WORLD, &requests[2]);
  /* Unless each rank has a copy of the program, this static has one address in both. */
  if (rank == 0)
    MPI_Irecv(stage, 4, MPI_INT, 1, 2, MPI_COMM_WORLD, &requests[3]);
  MPI_Barrier(MPI_COMM_WORLD);

  flags.first = 1;
  flags.last = 1;
  memcpy(&cells[1], outgoing, sizeof outgoing);
  printf("%d %d %d\n", are_both_set(&flags), sum_with_ghost(cells, 8, 0), outgoing[2]);
  if (rank == 1) {
    stage[1] = 5;
    MPI_Send(stage, 4, MPI_INT, 0, 2, MPI_COMM_WORLD);
  }

  MPI_Send(&flags.first, 1, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD);
  MPI_Send(&rank, 1, MPI_INT, 1 - rank, 1, MPI_COMM_WORLD);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
  printf("%d %d %d\n", flags.pending, sum_with_ghost(cells, 8, 1), sums[3]);
  MPI_Op_free(&operator);
  MPI_Finalize();
  return 0;
}
