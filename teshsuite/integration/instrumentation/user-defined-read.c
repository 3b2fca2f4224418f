/* Defines a function with the name of a C library function, which does not access its second argument. */
#include <mpi.h>

__attribute__((noipa)) long own_read(long count, const int* cells) __asm__("read");

long own_read(long count, const int* cells)
{
  return cells != 0 ? count : 0;
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int receive_buffer = 0;
  MPI_Request request;
  MPI_Irecv(&receive_buffer, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  int send_buffer = (int)own_read(4, &receive_buffer);
  MPI_Send(&send_buffer, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
