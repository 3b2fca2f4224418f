/* Its handle's name and its source line contain characters that each report format must escape. */
#include <mpi.h>

int main(int argc, char** argv)
{
  MPI_Comm comm;
  MPI_Init(&argc, &argv);
  for (int step = 0; step < 4; step++) {
    MPI_Comm_dup(MPI_COMM_WORLD, &comm); /* </pre><script>document.title = "%s%n"</script> */
    MPI_Comm_set_name(comm, "<img src=x onerror=alert(1)>\"'%s%n\033[2J\n\xff[a](b){0}");
    sleep(1);
  }
  MPI_Finalize();
  return 0;
}
