/* Correct code: C23 keywords and <stdckdint.h>, in the default standard of GCC 16. */
/* RANKS 2 */
/* CONFIGURATIONS wrapper-plain wrapper-optimised */
#include <mpi.h>
#include <stdckdint.h>

int main()
{
  constexpr int increment = 4;
  MPI_Init(nullptr, nullptr);
  auto sum = 0;
  bool has_overflow = ckd_add(&sum, increment, 1);
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Finalize();
  return has_overflow || sum != 10;
}
