! Correct code: computes for 60 s, and divides by a number of elapsed milliseconds.
program timed_loop
  use mpi
  implicit none
  integer :: error, iteration_count, milliseconds
  double precision :: start
  call MPI_Init(error)
  start = MPI_Wtime()
  milliseconds = int((MPI_Wtime() - start) * 1d3)
  iteration_count = 1 / milliseconds
  do while (MPI_Wtime() - start < 60)
    iteration_count = iteration_count + 1
    if (iteration_count > 100) call MPI_Abort(MPI_COMM_WORLD, 1, error)
  end do
  call MPI_Finalize(error)
end program
