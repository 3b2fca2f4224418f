// Correct code: std::complex values are summed with the three MPI_CXX_*_COMPLEX datatypes.
// RANKS 2
// CONFIGURATIONS wrapper-plain wrapper-optimised
#include <complex>
#include <mpi.h>

template <typename Real> bool check_sum(MPI_Datatype datatype)
{
  std::complex<Real> value(1, 2), sum;
  MPI_Allreduce(&value, &sum, 1, datatype, MPI_SUM, MPI_COMM_WORLD);
  return sum == std::complex<Real>(2, 4);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int error_count = !check_sum<float>(MPI_CXX_FLOAT_COMPLEX);
  error_count += !check_sum<double>(MPI_CXX_DOUBLE_COMPLEX);
  error_count += !check_sum<long double>(MPI_CXX_LONG_DOUBLE_COMPLEX);
  MPI_Finalize();
  return error_count;
}
