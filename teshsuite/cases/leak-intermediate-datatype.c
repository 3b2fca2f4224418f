/* The resized datatype is freed, but the struct type it was built from is not. */
/* RANKS 4 */
#include <mpi.h>
#include <stddef.h>

struct sample {
  double value;
  char flag;
};

static MPI_Datatype create_sample_type(void)
{
  int lengths[2] = {1, 1};
  MPI_Aint offsets[2] = {offsetof(struct sample, value), offsetof(struct sample, flag)};
  MPI_Datatype parts[2] = {MPI_DOUBLE, MPI_CHAR}, raw, padded;
  MPI_Type_create_struct(2, lengths, offsets, parts, &raw); /* EXPECT datatype 4 0-3 */
  MPI_Type_create_resized(raw, 0, sizeof(struct sample), &padded);
  MPI_Type_commit(&padded);
  return padded;
}

int main(int argc, char** argv)
{
  struct sample s[3] = {{1.0, 'a'}, {2.0, 'b'}, {3.0, 'c'}};
  MPI_Init(&argc, &argv);
  MPI_Datatype t = create_sample_type();
  MPI_Bcast(s, 3, t, 0, MPI_COMM_WORLD);
  MPI_Type_free(&t);
  MPI_Finalize();
  return 0;
}
