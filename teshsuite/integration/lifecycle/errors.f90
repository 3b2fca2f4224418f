! Frees its datatype, unless its argument selects an earlier termination.
program errors
  use mpi
  implicit none
  integer :: pair, number, ierr
  character(len=20) :: scenario

  call MPI_Init(ierr)
  call MPI_Type_contiguous(2, MPI_INTEGER, pair, ierr)
  call get_command_argument(1, scenario)
  if (scenario == 'error-stop') error stop 3
  if (scenario == 'bad-read') read (scenario, *) number
  if (scenario == 'stop') stop 3
  call MPI_Type_free(pair, ierr)
  call MPI_Finalize(ierr)
end program errors
