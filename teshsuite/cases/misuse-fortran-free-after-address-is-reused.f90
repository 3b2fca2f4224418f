! Other handles have reused the freed datatype's address, but its Fortran id is still tracked.
! RANKS 4
program main
  use mpi
  implicit none
  integer :: rank, ierr
  integer :: pair, copy, other

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)

  call MPI_Type_contiguous(2, MPI_INTEGER, pair, ierr)
  copy = pair
  call MPI_Type_free(pair, ierr)
  call MPI_Type_contiguous(2, MPI_INTEGER, other, ierr)
  call MPI_Type_free(copy, ierr) ! EXPECT double-free 4 0-3
  if (ierr /= MPI_ERR_TYPE) error stop
  call MPI_Type_free(other, ierr)

  call MPI_Finalize(ierr)
end program main
