/* Correct code: the heap blocks of the compiler's own libgomp, which omp_in_explicit_task requires, are no leak. */
/* RANKS 2 */
/* FLAGS -fopenmp */
/* OPTIONS --cfg=smpi/leaks/heap:yes */
/* CONFIGURATIONS wrapper-plain wrapper-optimised */
#include <mpi.h>
#include <omp.h>

int main(int argc, char** argv)
{
  int thread_level, implicit_task_count = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &thread_level);
#pragma omp parallel num_threads(2) reduction(+ : implicit_task_count)
  implicit_task_count += !omp_in_explicit_task();
  MPI_Finalize();
  return implicit_task_count != 2;
}
