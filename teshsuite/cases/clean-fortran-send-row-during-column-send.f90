! Correct code: a row is sent while the send of a column is pending, and the source has no store to `grid` in between.
! RANKS 2
! WATCHED
program halo
  use mpi
  implicit none
  integer :: error, rank, request, status(MPI_STATUS_SIZE)
  real(8) :: grid(8, 8), column(8), row(8)
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  grid = rank
  call MPI_Isend(grid(:, 1), 8, MPI_DOUBLE_PRECISION, 1 - rank, 0, MPI_COMM_WORLD, request, error)
  call MPI_Sendrecv(grid(1, :), 8, MPI_DOUBLE_PRECISION, 1 - rank, 1, row, 8, MPI_DOUBLE_PRECISION, 1 - rank, 1, &
                    MPI_COMM_WORLD, status, error)
  call MPI_Recv(column, 8, MPI_DOUBLE_PRECISION, 1 - rank, 0, MPI_COMM_WORLD, status, error)
  call MPI_Wait(request, MPI_STATUS_IGNORE, error)
  call MPI_Finalize(error)
end program
