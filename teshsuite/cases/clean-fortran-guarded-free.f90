! MPI nulls a freed handle and SMPI's Fortran does not, so a guarded clean-up frees it again.
! RANKS 4
program main
  use mpi
  implicit none
  integer :: rank, ierr
  integer :: comm, group, pass

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)

  call MPI_Comm_dup(MPI_COMM_WORLD, comm, ierr)
  call MPI_Comm_group(MPI_COMM_WORLD, group, ierr)
  do pass = 1, 2
    if (comm /= MPI_COMM_NULL) call MPI_Comm_free(comm, ierr)
    if (group /= MPI_GROUP_NULL) call MPI_Group_free(group, ierr)
  end do

  call MPI_Finalize(ierr)
end program main
