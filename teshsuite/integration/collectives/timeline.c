/* Prints the simulated time after each collective that plain SMPI computes correctly. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define RUN(blocking, nonblocking, ...)                                                                                \
  do {                                                                                                                 \
    MPI_Request request;                                                                                               \
    blocking(__VA_ARGS__, MPI_COMM_WORLD);                                                                             \
    print_time(#blocking);                                                                                             \
    nonblocking(__VA_ARGS__, MPI_COMM_WORLD, &request);                                                                \
    MPI_Wait(&request, MPI_STATUS_IGNORE);                                                                             \
    print_time(#nonblocking);                                                                                          \
  } while (0)

enum { MAX_RANKS = 8, MAX_COUNT = 20000, ROOT = 1 };

static int rank, size;
static int input[MAX_RANKS * MAX_COUNT], output[MAX_RANKS * MAX_COUNT];

static void print_time(const char* call)
{
  printf("rank %d %s %.9f\n", rank, call, MPI_Wtime());
  usleep(100 * ((rank + strlen(call)) % 3));
}

static void add_pairs(void* in, void* inout, int* count, MPI_Datatype* type)
{
  (void)type;
  for (int i = 0; i < 2 * *count; i++)
    ((int*)inout)[i] += ((int*)in)[i];
}

static void move_blocks(int count, MPI_Datatype type, int extent)
{
  int counts[MAX_RANKS], displacements[MAX_RANKS], offsets[MAX_RANKS];
  MPI_Datatype types[MAX_RANKS];
  for (int i = 0; i < size; i++) {
    counts[i] = count;
    displacements[i] = i * count;
    offsets[i] = i * count * extent;
    types[i] = type;
  }
  RUN(MPI_Bcast, MPI_Ibcast, output, count, type, ROOT);
  RUN(MPI_Gather, MPI_Igather, input, count, type, output, count, type, ROOT);
  RUN(MPI_Gather, MPI_Igather, rank == ROOT ? MPI_IN_PLACE : input, count, type, output, count, type, ROOT);
  RUN(MPI_Gatherv, MPI_Igatherv, input, count, type, output, counts, displacements, type, ROOT);
  RUN(MPI_Scatter, MPI_Iscatter, input, count, type, output, count, type, ROOT);
  RUN(MPI_Scatterv, MPI_Iscatterv, input, counts, displacements, type, output, count, type, ROOT);
  RUN(MPI_Allgather, MPI_Iallgather, input, count, type, output, count, type);
  RUN(MPI_Allgather, MPI_Iallgather, MPI_IN_PLACE, count, type, output, count, type);
  RUN(MPI_Allgatherv, MPI_Iallgatherv, input, count, type, output, counts, displacements, type);
  RUN(MPI_Alltoall, MPI_Ialltoall, input, count, type, output, count, type);
  RUN(MPI_Alltoallv, MPI_Ialltoallv, input, counts, displacements, type, output, counts, displacements, type);
  RUN(MPI_Alltoallw, MPI_Ialltoallw, input, counts, offsets, types, output, counts, offsets, types);
}

static void reduce_blocks(int count, MPI_Datatype type, MPI_Op op)
{
  int counts[MAX_RANKS];
  for (int i = 0; i < size; i++)
    counts[i] = count - i % 2;
  RUN(MPI_Reduce, MPI_Ireduce, input, output, count, type, op, ROOT);
  RUN(MPI_Allreduce, MPI_Iallreduce, input, output, count, type, op);
  RUN(MPI_Scan, MPI_Iscan, input, output, count, type, op);
  RUN(MPI_Exscan, MPI_Iexscan, input, output, count, type, op);
  RUN(MPI_Reduce_scatter, MPI_Ireduce_scatter, input, output, counts, type, op);
  RUN(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, input, output, count, type, op);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Request request;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  print_time("MPI_Ibarrier");
  MPI_Barrier(MPI_COMM_WORLD);
  print_time("MPI_Barrier");
  MPI_Datatype pair;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  MPI_Op ordered, commutative;
  MPI_Op_create(add_pairs, 0, &ordered);
  MPI_Op_create(add_pairs, 1, &commutative);
  for (int count = 10; count <= MAX_COUNT; count *= 2000) {
    move_blocks(count, MPI_INT, sizeof(int));
    move_blocks(count / 2, pair, 2 * sizeof(int));
    reduce_blocks(count, MPI_INT, MPI_SUM);
    reduce_blocks(count / 2, MPI_2INT, MPI_MAXLOC);
    reduce_blocks(count / 2, MPI_2INT, ordered);
    MPI_Allreduce(input, output, count / 2, pair, commutative, MPI_COMM_WORLD);
    MPI_Reduce(input, output, count / 2, pair, commutative, ROOT, MPI_COMM_WORLD);
    print_time("derived type");
  }
  MPI_Op_free(&ordered);
  MPI_Op_free(&commutative);
  MPI_Type_free(&pair);
  MPI_Finalize();
}
