/* Handles are created through the profiling name, a pointer in data, a pointer in code and dlsym. */
/* RANKS 4 */
#include <dlfcn.h>
#include <mpi.h>

static int (*volatile in_data)(MPI_Info*) = MPI_Info_create;

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);

  MPI_Info info;
  int (*volatile in_code)(MPI_Info*) = PMPI_Info_create;
  int (*looked_up)(MPI_Info*) = (int (*)(MPI_Info*))dlsym(RTLD_DEFAULT, "MPI_Info_create");
  PMPI_Info_create(&info); /* EXPECT info 4 0-3 */
  in_data(&info);          /* EXPECT info 4 0-3 */
  in_code(&info);          /* EXPECT info 4 0-3 */
  looked_up(&info);        /* EXPECT info 4 0-3 */
  MPI_Info_create(&info);
  PMPI_Info_free(&info);

  MPI_Finalize();
  return 0;
}
