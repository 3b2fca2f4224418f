! Frees a communicator that C created, and creates two datatypes for C to free.
subroutine exchange_handles(comm, types) bind(c, name='exchange_handles')
  use mpi
  implicit none
  integer :: comm, types(2), ierr
  call MPI_Comm_free(comm, ierr)
  call MPI_Type_contiguous(2, MPI_INTEGER, types(1), ierr)
  call MPI_Type_contiguous(3, MPI_INTEGER, types(2), ierr)
end subroutine exchange_handles
