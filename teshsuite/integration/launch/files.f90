! Each rank opens the same unit, which works only with a Fortran runtime of its own.
program files
  use mpi
  implicit none
  integer :: rank, stored, ierr
  character(len=20) :: argument

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  open (10, status='scratch')
  write (10, *) rank
  call MPI_Barrier(MPI_COMM_WORLD, ierr)
  rewind (10)
  read (10, *) stored
  if (stored /= rank) error stop
  call get_command_argument(1, argument)
  if (rank == 3) print '(a)', trim(argument)
  call MPI_Finalize(ierr)
end program files
