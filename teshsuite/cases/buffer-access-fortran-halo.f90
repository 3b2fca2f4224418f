! The first cell is computed from a ghost value whose receive is pending.
! RANKS 2
! WATCHED
program main
  use mpi
  implicit none
  integer :: rank, request, ierr, status(MPI_STATUS_SIZE)
  double precision :: u(0:8), edge

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  u = rank
  edge = 3
  call MPI_Irecv(u(0), 1, MPI_DOUBLE_PRECISION, 1 - rank, 0, MPI_COMM_WORLD, request, ierr)
  call MPI_Send(edge, 1, MPI_DOUBLE_PRECISION, 1 - rank, 0, MPI_COMM_WORLD, ierr)
  u(1) = (u(0) + u(2)) / 2 ! EXPECT buffer-access 2 0-1
  call MPI_Wait(request, status, ierr)
  print *, u(1)
  call MPI_Finalize(ierr)
end program main
