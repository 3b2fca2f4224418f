! Array statements and I/O statements access pending buffers: a local, an allocatable and a saved one.
! RANKS 1
! WATCHED
program main
  use mpi
  implicit none
  integer :: requests(3), statuses(MPI_STATUS_SIZE, 3), ierr, i
  integer :: local(4), other(4), outgoing(4)
  integer, allocatable :: grid(:, :)
  integer, save :: saved(1)
  character(len=400) :: line

  call MPI_Init(ierr)
  allocate (grid(4, 3))
  grid = 1
  local = 2
  outgoing = 3
  call MPI_Irecv(local(1), 4, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, requests(1), ierr)
  call MPI_Irecv(grid(2, 2), 1, MPI_INTEGER, 0, 1, MPI_COMM_WORLD, requests(2), ierr)
  call MPI_Irecv(saved(1), 1, MPI_INTEGER, 0, 2, MPI_COMM_WORLD, requests(3), ierr)

  write (line, *) grid(1, :), grid(3:4, :), grid(:, 1), grid(2, 1:3:2)
  write (line, *) grid(2, :) ! EXPECT buffer-access 1 0
  write (line, *) local ! EXPECT buffer-access 1 0
  write (line, *) saved(1) ! EXPECT buffer-access 1 0
  read (line, *) local(3) ! EXPECT buffer-access 1 0
  other = local ! EXPECT buffer-access 1 0
  write (line, *) other
  local = 0 ! EXPECT buffer-access 1 0
  i = sum(grid) ! EXPECT buffer-access 1 0
  write (line, *) i
  grid(:, 3) = grid(:, 1)
  grid(:, 1) = 2 * grid(:, 2) ! EXPECT buffer-access 1 0
  grid = 0 ! EXPECT buffer-access 1 0

  do i = 0, 2
    call MPI_Send(outgoing(1), 1, MPI_INTEGER, 0, i, MPI_COMM_WORLD, ierr)
  end do
  call MPI_Waitall(3, requests, statuses, ierr)
  write (line, *) grid, local, saved
  deallocate (grid)
  call MPI_Finalize(ierr)
end program main
