! Each rank leaks a communicator. Rank 0 stops while the others still compute.
program stops
  use mpi
  implicit none
  integer :: rank, comm, ierr

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  call MPI_Comm_dup(MPI_COMM_WORLD, comm, ierr)
  if (rank /= 0) call smpi_execute_flops(1d12)
  call MPI_Finalize(ierr)
  print '(a)', 'written before the stop'
  stop
end program stops
