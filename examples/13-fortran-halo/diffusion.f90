! Diffusion on a ring of strips. With mpi_f08, a row of the grid can be the buffer of a non-blocking call.
program diffusion
  use mpi_f08
  implicit none
  integer, parameter :: rows = 6, columns = 4
  real(8), asynchronous :: grid(0:rows + 1, columns)
  real(8) :: next(rows, columns), heat
  type(MPI_Request) :: requests(4)
  integer :: rank, ranks, above, below, step

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  above = modulo(rank - 1, ranks)
  below = modulo(rank + 1, ranks)
  grid = 0
  grid(1:rows, :) = rank

  do step = 1, 10
    call MPI_Irecv(grid(0, :), columns, MPI_REAL8, above, 0, MPI_COMM_WORLD, requests(1))
    call MPI_Irecv(grid(rows + 1, :), columns, MPI_REAL8, below, 1, MPI_COMM_WORLD, requests(2))
    call MPI_Isend(grid(rows, :), columns, MPI_REAL8, below, 0, MPI_COMM_WORLD, requests(3))
    call MPI_Isend(grid(1, :), columns, MPI_REAL8, above, 1, MPI_COMM_WORLD, requests(4))
    next(1:rows - 1, :) = (grid(0:rows - 2, :) + grid(2:rows, :)) / 2
    call MPI_Waitall(4, requests, MPI_STATUSES_IGNORE)
    next(rows, :) = (grid(rows - 1, :) + grid(rows + 1, :)) / 2
    grid(1:rows, :) = next
  end do

  call MPI_Reduce(sum(grid(1:rows, :)), heat, 1, MPI_REAL8, MPI_SUM, 0, MPI_COMM_WORLD)
  if (rank == 0) print '(a, f0.1)', 'total heat: ', heat
  call MPI_Finalize()
end program diffusion
