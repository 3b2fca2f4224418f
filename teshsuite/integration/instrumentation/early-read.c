/* Reads a receive buffer before its wait, and prints results that depend on atomics and on library calls. */
#include <mpi.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

int get_first(const int* values);

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int receive_buffer[2] = {0};
  int send_buffer[2] = {0};
  MPI_Request request;
  MPI_Irecv(receive_buffer, 2, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  int early = receive_buffer[1];
  early += get_first(receive_buffer);
  atomic_short counter = 5;
  short expected = 7;
  counter += 2;
  int swapped = atomic_compare_exchange_strong(&counter, &expected, 9);
  printf("result %d %d %d %g %g\n", early, swapped, counter, strtod("1.5", NULL), 2.5);
  MPI_Send(send_buffer, 2, MPI_INT, 0, 0, MPI_COMM_SELF);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
