! Leaks a communicator on each rank, which reads its argument after another rank may have ended.
program leak
  use mpi
  integer :: error, comm
  character(8) :: argument
  call MPI_Init(error)
  call MPI_Comm_dup(MPI_COMM_WORLD, comm, error)
  call MPI_Finalize(error)
  call get_command_argument(1, argument)
  if (argument /= "word") error stop
end program
