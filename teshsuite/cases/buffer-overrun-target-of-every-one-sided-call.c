/* Each one-sided call reaches the last byte of the target's window, and then exceeds the window. The members differ in
 * window size and displacement unit, and their ranks in the communicator are reversed. */
/* RANKS 2 */
#include <mpi.h>
#include <stdint.h>

static int origin[8], result[8];

static void access_last_elements(MPI_Win window, int target, MPI_Aint last, MPI_Datatype strided)
{
  MPI_Request request;
  MPI_Put(origin, 1, MPI_INT, target, last, 1, MPI_INT, window);
  MPI_Put(origin, 0, MPI_INT, target, last + 100, 0, MPI_INT, window);
  MPI_Put(origin, 1, MPI_INT, MPI_PROC_NULL, last + 100, 1, MPI_INT, window);
  MPI_Win_flush(target, window);
  MPI_Rget(result, 2, MPI_INT, target, last - 3, 1, strided, window, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Fetch_and_op(origin, result, MPI_INT, target, last, MPI_SUM, window);
  MPI_Win_flush(target, window);
}

static int exceed_window(MPI_Win w, int to, MPI_Aint last, MPI_Datatype strided)
{
  const MPI_Datatype t = MPI_INT;
  const MPI_Aint end = last + 1;
  int *in = origin, *out = result;
  MPI_Request r[4];
  MPI_Put(in, 2, t, to, last, 2, t, w);                                       /* EXPECT buffer-overrun 1 0 */
  MPI_Put(in, 1, t, to, -1, 1, t, w);                                         /* EXPECT buffer-overrun 1 0 */
  MPI_Put(in, 1, t, to, PTRDIFF_MAX / 2 + 1, 1, t, w);                        /* EXPECT buffer-overrun 1 0 */
  MPI_Get(out, 2, t, to, last - 2, 1, strided, w);                            /* EXPECT buffer-overrun 1 0 */
  MPI_Accumulate(in, 1, t, to, end, 1, t, MPI_SUM, w);                        /* EXPECT buffer-overrun 1 0 */
  MPI_Get_accumulate(NULL, 0, t, out, 1, t, to, end, 1, t, MPI_NO_OP, w);     /* EXPECT buffer-overrun 1 0 */
  MPI_Fetch_and_op(in, out, t, to, end, MPI_SUM, w);                          /* EXPECT buffer-overrun 1 0 */
  MPI_Rput(in, 1, t, to, end, 1, t, w, &r[0]);                                /* EXPECT buffer-overrun 1 0 */
  MPI_Rget(out, 1, t, to, end, 1, t, w, &r[1]);                               /* EXPECT buffer-overrun 1 0 */
  MPI_Raccumulate(in, 1, t, to, end, 1, t, MPI_SUM, w, &r[2]);                /* EXPECT buffer-overrun 1 0 */
  MPI_Rget_accumulate(in, 1, t, out, 1, t, to, end, 1, t, MPI_SUM, w, &r[3]); /* EXPECT buffer-overrun 1 0 */
  MPI_Waitall(4, r, MPI_STATUSES_IGNORE);
  return MPI_Compare_and_swap(in, in + 1, out, t, to, end, w); /* EXPECT buffer-overrun 1 0 */
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank, error = MPI_ERR_RMA_RANGE, memory[16] = {0};
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm reversed;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
  MPI_Datatype strided;
  MPI_Type_vector(2, 1, 3, MPI_INT, &strided);
  MPI_Type_commit(&strided);
  origin[0] = 7;

  MPI_Win window;
  MPI_Aint byte_count = (rank == 0 ? 12 : 8) * sizeof(int);
  MPI_Win_create(memory, byte_count, rank == 0 ? 1 : sizeof(int), MPI_INFO_NULL, reversed, &window); /* RELATED */
  if (rank == 0) {
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    access_last_elements(window, 0, 7, strided);
    error = exceed_window(window, 0, 7, strided);
    MPI_Win_unlock(0, window);
  }
  MPI_Win_free(&window);
  MPI_Type_free(&strided);
  MPI_Comm_free(&reversed);
  MPI_Finalize();
  return error != MPI_ERR_RMA_RANGE || memory[7] != 14 * rank || memory[8] != 0;
}
