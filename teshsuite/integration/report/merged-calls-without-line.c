/* Clang at -O2 merges the two calls into one, whose line is 0. */
#include <mpi.h>
#include <stdio.h>
MPI_Datatype k;
__attribute__((noinline)) void create_handle(int c)
{
  if (c > 1) {
    puts("a");
    MPI_Type_contiguous(3, MPI_INT, &k);
  } else {
    putchar('b');
    MPI_Type_contiguous(3, MPI_INT, &k);
  }
  __asm__ volatile("");
}
int main(int c, char** v)
{
  MPI_Init(&c, &v);
  create_handle(c);
  MPI_Finalize();
  return 0;
}
