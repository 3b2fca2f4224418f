/* The C part of mixed.f90. */
#include <mpi.h>

void post_receive(const MPI_Fint* comm, int* value, MPI_Fint* request);
int get_tag(const MPI_F08_status* status);

void post_receive(const MPI_Fint* comm, int* value, MPI_Fint* request)
{
  MPI_Request c_request;
  MPI_Irecv(value, 1, MPI_INTEGER, 0, MPI_ANY_TAG, MPI_Comm_f2c(*comm), &c_request);
  *request = MPI_Request_c2f(c_request); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker): Fortran completes it */
}

int get_tag(const MPI_F08_status* status)
{
  if (status == MPI_F08_STATUS_IGNORE)
    return -1;
  MPI_Status c_status;
  MPI_Status_f082c(status, &c_status);
  return c_status.MPI_TAG;
}
