/* Correct code: the program does not define _GNU_SOURCE, so strerror_r is the POSIX function that returns an int. */
/* RANKS 1 */
/* CONFIGURATIONS wrapper-plain wrapper-optimised */
#include <errno.h>
#include <mpi.h>
#include <string.h>

#ifdef _GNU_SOURCE
#error "_GNU_SOURCE is defined, although neither the program nor its flags define it"
#endif

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  char message[128];
  int error_code = strerror_r(ENOENT, message, sizeof message);
  MPI_Finalize();
  return error_code != 0;
}
