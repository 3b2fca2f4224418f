! Each correct procedure passes a copy of a row that can share the stack slot of a smaller variable.
subroutine assign_result_of_row(rank)
  use mpi
  implicit none
  integer :: rank, error
  real(8) :: grid(16, 16), bounds(4)
  real(8), external :: broadcast_row
  grid = rank
  bounds(1) = broadcast_row(grid(1, :))
  call MPI_Bcast(bounds, 4, MPI_DOUBLE_PRECISION, 0, MPI_COMM_WORLD, error)
end subroutine

real(8) function broadcast_row(row)
  use mpi
  implicit none
  integer :: error
  real(8) :: row(16)
  call MPI_Bcast(row, 16, MPI_DOUBLE_PRECISION, 0, MPI_COMM_WORLD, error)
  broadcast_row = row(1)
end function

subroutine overrun_shared_slot(rank)
  use mpi
  implicit none
  integer :: rank, error
  real(8) :: grid(16, 16), bounds(4)
  grid = rank
  call MPI_Bcast(grid(1, :), 16, MPI_DOUBLE_PRECISION, 0, MPI_COMM_WORLD, error)
  call MPI_Bcast(BOUNDS, 5, MPI_DOUBLE_PRECISION, &
                 0, MPI_COMM_WORLD, error) ! EXPECT buffer-overrun 1 0 NEEDS-SOURCE
end subroutine

program main
  use mpi
  implicit none
  integer :: rank, error
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call assign_result_of_row(rank)
  call overrun_shared_slot(rank)
  call MPI_Bcast('hello', 5, MPI_CHARACTER, 0, MPI_COMM_WORLD, error)
  call MPI_Bcast('one' // char(0) // 'two', 7, MPI_CHARACTER, 0, MPI_COMM_WORLD, error)
  call MPI_Bcast('hello', 2000, MPI_CHARACTER, 0, MPI_COMM_WORLD, error) ! EXPECT buffer-overrun 1 0
  call MPI_Finalize(error)
end program
