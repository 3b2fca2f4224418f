! Correct code: a blocking call gets a 512-byte copy of a row whose stack slot the 32-byte `bounds` uses later.
! RANKS 2
subroutine reduce_row(rank)
  use mpi
  implicit none
  integer :: rank, error
  real(8) :: grid(64, 64), totals(64), bounds(4)
  grid = rank
  call MPI_Allreduce(grid(1, :), totals, 64, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, error)
  bounds = totals(1:4)
  call MPI_Bcast(bounds, 4, MPI_DOUBLE_PRECISION, 0, MPI_COMM_WORLD, error)
end subroutine

program main
  use mpi
  implicit none
  integer :: rank, error
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call reduce_row(rank)
  call MPI_Finalize(error)
end program
