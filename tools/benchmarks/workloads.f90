! Three of the benchmark's workloads in Fortran: NAME STEPS.
program workloads
  use mpi
  implicit none
  character(len=32) :: name, argument
  integer :: steps, step, rank, ranks, column, requests(2), ierr
  integer :: statuses(MPI_STATUS_SIZE, 2)
  double precision :: outgoing(8), incoming(8)
  integer, parameter :: side = 512
  double precision, allocatable :: grids(:, :, :)

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, ierr)
  call get_command_argument(1, name)
  call get_command_argument(2, argument)
  read (argument, *) steps
  outgoing = rank

  do step = 1, merge(steps, 0, name == 'datatypes')
    call MPI_Type_vector(4, 1, 2, MPI_DOUBLE_PRECISION, column, ierr)
    call MPI_Type_commit(column, ierr)
    call MPI_Type_free(column, ierr)
  end do
  do step = 1, merge(steps, 0, name == 'ring')
    call MPI_Irecv(incoming, 8, MPI_DOUBLE_PRECISION, mod(rank + ranks - 1, ranks), 0, MPI_COMM_WORLD, requests(1), ierr)
    call MPI_Isend(outgoing, 8, MPI_DOUBLE_PRECISION, mod(rank + 1, ranks), 0, MPI_COMM_WORLD, requests(2), ierr)
    call MPI_Waitall(2, requests, statuses, ierr)
  end do
  if (name == 'stencil') allocate (grids(side, side, 0:1), source=1d0)
  do step = 1, merge(steps, 0, name == 'stencil')
    call relax_grid(grids(:, :, mod(step, 2)), grids(:, :, mod(step + 1, 2)), side, rank, ranks)
  end do
  call MPI_Barrier(MPI_COMM_WORLD, ierr)
  call MPI_Finalize(ierr)
end program workloads

! The interior is computed while a ghost column is in flight.
subroutine relax_grid(grid, next, side, rank, ranks)
  use mpi
  implicit none
  integer :: side, rank, ranks, requests(2), statuses(MPI_STATUS_SIZE, 2), i, j, ierr
  double precision :: grid(side, side), next(side, side)

  call MPI_Irecv(grid(1, 1), side, MPI_DOUBLE_PRECISION, mod(rank + ranks - 1, ranks), 0, MPI_COMM_WORLD, &
                 requests(1), ierr)
  call MPI_Isend(grid(1, side - 1), side, MPI_DOUBLE_PRECISION, mod(rank + 1, ranks), 0, MPI_COMM_WORLD, &
                 requests(2), ierr)
  do j = 3, side - 1
    do i = 2, side - 1
      next(i, j) = (grid(i, j - 1) + grid(i - 1, j) + grid(i + 1, j) + grid(i, j + 1)) / 4
    end do
  end do
  call MPI_Waitall(2, requests, statuses, ierr)
end subroutine relax_grid
