! Rank 1 stops first, with the status in the first argument. Opening a file gives each rank its own Fortran runtime.
program stop_status
  use mpi
  implicit none
  integer :: rank, status, ierr
  character(len=8) :: argument

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  call get_command_argument(1, argument)
  read (argument, *) status
  open (10, status='scratch')
  if (rank /= 1) call smpi_execute_flops(1d9)
  call MPI_Finalize(ierr)
  if (rank == 1) stop status
  stop
end program stop_status
