! The stencil reads a ghost cell while its mpi_f08 receive is pending.
! RANKS 2
! WATCHED
! CONFIGURATIONS wrapper-plain wrapper-optimised
program main
  use mpi_f08
  implicit none
  type(MPI_Request) :: request
  integer :: rank
  double precision, asynchronous :: temperature(0:8)
  double precision :: boundary, gradient

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  temperature = rank
  boundary = 20 + rank
  call MPI_Irecv(temperature(0), 1, MPI_DOUBLE_PRECISION, 1 - rank, 0, MPI_COMM_WORLD, request) ! RELATED
  call MPI_Send(boundary, 1, MPI_DOUBLE_PRECISION, 1 - rank, 0, MPI_COMM_WORLD)
  temperature(4) = (temperature(3) + temperature(5)) / 2
  gradient = temperature(1) - temperature(0) ! EXPECT buffer-access 2 0-1
  call MPI_Wait(request, MPI_STATUS_IGNORE)
  print *, gradient, temperature(0)
  call MPI_Finalize()
end program main
