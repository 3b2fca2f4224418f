/* The benchmark's workloads: NAME STEPS [SIZE]. Each makes its calls eight frames below main. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEEP_FRAME __attribute__((noinline))
/* A statement after a call prevents a tail call. */
#define NO_TAIL_CALL() __asm__ volatile("")

static int rank;
static int ranks;
static int left;
static int right;

static KEEP_FRAME void create_datatypes(long steps, long size)
{
  for (long step = 0; step < steps; step++) {
    MPI_Datatype type;
    MPI_Type_vector(4, 1, 2 + (int)size, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    MPI_Type_free(&type);
  }
}

static KEEP_FRAME void exchange_messages(long steps, int count, MPI_Datatype type, size_t bytes)
{
  char* out = calloc(bytes, 1);
  char* in = calloc(bytes, 1);
  memset(out, 1, bytes);
  for (long step = 0; step < steps; step++) {
    MPI_Request requests[2];
    out[0] = (char)step;
    MPI_Irecv(in, count, type, left, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(out, count, type, right, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  free(out);
  free(in);
}

static KEEP_FRAME void exchange_bytes(long steps, long bytes)
{
  exchange_messages(steps, (int)bytes, MPI_BYTE, (size_t)bytes);
}

static KEEP_FRAME void exchange_columns(long steps, long blocks)
{
  MPI_Datatype column;
  MPI_Type_vector((int)blocks, 1, 4, MPI_DOUBLE, &column);
  MPI_Type_commit(&column);
  exchange_messages(steps, 1, column, (size_t)blocks * 4 * sizeof(double));
  MPI_Type_free(&column);
}

static KEEP_FRAME void relax_rows(const double* grid, double* next, long side, long first_row, long last_row)
{
  for (long row = first_row; row <= last_row; row++) {
    for (long cell = row * side + 1; cell < (row + 1) * side - 1; cell++)
      next[cell] = (grid[cell - side] + grid[cell - 1] + grid[cell + 1] + grid[cell + side]) / 4;
  }
}

/* A five-point stencil on a square. Its interior is computed while the ghost rows are in flight. */
static KEEP_FRAME void run_stencil(long steps, long side)
{
  double* grids = malloc((size_t)(2 * side * side) * sizeof(double));
  for (long cell = 0; cell < 2 * side * side; cell++)
    grids[cell] = (double)(1 + cell % 7);
  for (long step = 0; step < steps; step++) {
    double* grid = grids + step % 2 * side * side;
    double* next = grids + (step + 1) % 2 * side * side;
    MPI_Request requests[4];
    MPI_Irecv(grid, (int)side, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(grid + (side - 1) * side, (int)side, MPI_DOUBLE, right, 1, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(grid + (side - 2) * side, (int)side, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(grid + side, (int)side, MPI_DOUBLE, left, 1, MPI_COMM_WORLD, &requests[3]);
    relax_rows(grid, next, side, 2, side - 3);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    relax_rows(grid, next, side, 1, 1);
    relax_rows(grid, next, side, side - 2, side - 2);
  }
  free(grids);
}

static void ignore_operands(void* in, void* inout, int* count, MPI_Datatype* type) {}

static KEEP_FRAME void leak_ops(long steps, long size)
{
  for (long step = 0; step < steps; step++) {
    MPI_Op op;
    MPI_Op_create(ignore_operands, 1, &op);
  }
}

/* Posts `count` receives, one element or one column of `rows` each, and sends the matching messages. */
static KEEP_FRAME MPI_Request* post_receives(long count, int rows, int* matrix)
{
  MPI_Request* requests = malloc((size_t)count * sizeof(MPI_Request));
  MPI_Datatype column;
  MPI_Type_vector(rows, 1, (int)count, MPI_INT, &column);
  MPI_Type_commit(&column);
  for (long i = 0; i < count; i++)
    MPI_Irecv(&matrix[i], 1, rows == 1 ? MPI_INT : column, left, (int)i, MPI_COMM_WORLD, &requests[i]);
  MPI_Type_free(&column);
  MPI_Barrier(MPI_COMM_WORLD);
  for (long i = 0; i < count; i++)
    MPI_Send(&matrix[count * rows], rows, MPI_INT, right, (int)i, MPI_COMM_WORLD);
  return requests;
}

static KEEP_FRAME void wait_for_receives(long count, long rows)
{
  int* matrix = calloc((size_t)((count + 1) * rows), sizeof(int));
  MPI_Request* requests = post_receives(count, (int)rows, matrix);
  for (long i = 0; i < count; i++)
    MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
  free(requests);
  free(matrix);
}

static KEEP_FRAME void poll_receives(long count, long size)
{
  int* values = calloc((size_t)count + 1, sizeof(int));
  MPI_Request* requests = post_receives(count, 1, values);
  for (long done = 0; done < count;) {
    int index = 0;
    int flag = 0;
    MPI_Testany((int)count, requests, &index, &flag, MPI_STATUS_IGNORE);
    done += flag;
  }
  free(requests);
  free(values);
}

static KEEP_FRAME void allocate_blocks(long steps, long bytes)
{
  for (long step = 0; step < steps; step++) {
    void* volatile block = malloc((size_t)bytes);
    free(block);
  }
}

/* Each bit of `path` chooses one of two call sites. */
/* NOLINTNEXTLINE(misc-no-recursion): bounded by `depth` */
static KEEP_FRAME void follow_path(unsigned long path, long depth, void (*leaf)(long, long))
{
  if (depth == 0) {
    leaf(1, 0);
    __asm__ volatile("# leaf");
  } else if (path % 2 == 0) { /* NOLINT(bugprone-branch-clone): two distinct call sites */
    follow_path(path / 2, depth - 1, leaf);
    __asm__ volatile("# even");
  } else {
    follow_path(path / 2, depth - 1, leaf);
    __asm__ volatile("# odd");
  }
}

static KEEP_FRAME void vary_stacks(long steps, long depth)
{
  for (long step = 0; step < steps; step++)
    follow_path((unsigned long)(step % 4096) * 2654435761UL, depth, create_datatypes);
}

static KEEP_FRAME void create_keyvals(long steps, long size)
{
  for (long step = 0; step < steps; step++) {
    int keyval = 0;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &keyval, NULL);
    MPI_Comm_free_keyval(&keyval);
  }
}

static KEEP_FRAME void get_groups(long steps, long size)
{
  for (long step = 0; step < steps; step++) {
    MPI_Group group;
    MPI_Comm_group(MPI_COMM_WORLD, &group);
    MPI_Group_free(&group);
  }
}

/* The same from four call sites of one function. */
static KEEP_FRAME void alternate_call_sites(long steps, long size)
{
  for (long step = 0; step < steps; step++) {
    MPI_Group groups[4];
    MPI_Comm_group(MPI_COMM_WORLD, &groups[0]);
    MPI_Group_free(&groups[0]);
    MPI_Comm_group(MPI_COMM_WORLD, &groups[1]);
    MPI_Group_free(&groups[1]);
    MPI_Comm_group(MPI_COMM_WORLD, &groups[2]);
    MPI_Group_free(&groups[2]);
    MPI_Comm_group(MPI_COMM_WORLD, &groups[3]);
    MPI_Group_free(&groups[3]);
  }
}

/* Leaks one handle from each of `count` stacks. */
static KEEP_FRAME void leak_from_stacks(long count, long depth)
{
  for (long path = 0; path < count; path++)
    follow_path((unsigned long)path, depth, leak_ops);
}

static const struct {
  const char* name;
  void (*run)(long steps, long size);
} workloads[] = {{"datatypes", create_datatypes},
                 {"ring", exchange_bytes},
                 {"strided", exchange_columns},
                 {"ops", leak_ops},
                 {"pending", wait_for_receives},
                 {"testany", poll_receives},
                 {"heap", allocate_blocks},
                 {"varied", vary_stacks},
                 {"stencil", run_stencil},
                 {"keyvals", create_keyvals},
                 {"groups", get_groups},
                 {"stacks", leak_from_stacks},
                 {"call-sites", alternate_call_sites}};

static KEEP_FRAME void call_at_depth(int frames, size_t workload, long steps, long size) /* NOLINT(misc-no-recursion) */
{
  if (frames == 1)
    workloads[workload].run(steps, size);
  else
    call_at_depth(frames - 1, workload, steps, size);
  NO_TAIL_CALL();
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  left = (rank + ranks - 1) % ranks;
  right = (rank + 1) % ranks;
  for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++) {
    if (strcmp(argv[1], workloads[i].name) == 0)
      call_at_depth(6, i, strtol(argv[2], NULL, 10), argc > 3 ? strtol(argv[3], NULL, 10) : 0);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0)
    printf("simulated %.9g\n", MPI_Wtime());
  MPI_Finalize();
  return 0;
}
