! RANKS 1
! WATCHED
! CONFIGURATIONS wrapper-plain wrapper-optimised
program faulty_sections
  use mpi_f08
  implicit none
  integer, allocatable, asynchronous :: grid(:, :)
  integer :: row(5)
  type(MPI_Request) :: request

  call MPI_Init()
  allocate (grid(4, 4), source=0)
  row = 1

  call MPI_Irecv(grid(2, :), 4, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, request) ! RELATED
  grid(3, 3) = 5
  grid(2, 3) = 5 ! EXPECT buffer-access 1 0
  call MPI_Send(row, 4, MPI_INTEGER, 0, 0, MPI_COMM_WORLD)
  call MPI_Wait(request, MPI_STATUS_IGNORE)

  call MPI_Irecv(grid(2, :), 4, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, request)
  call MPI_Send(grid(:, 4), 4, MPI_INTEGER, 0, 0, MPI_COMM_WORLD) ! EXPECT buffer-overlap 1 0
  call MPI_Wait(request, MPI_STATUS_IGNORE)

  call MPI_Irecv(row, 5, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, request)
  call MPI_Send(grid(1, :), 5, MPI_INTEGER, 0, 0, MPI_COMM_WORLD) ! EXPECT buffer-overrun 1 0
  call MPI_Wait(request, MPI_STATUS_IGNORE)

  call MPI_Allreduce(grid(1, :), row, 5, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD) ! EXPECT buffer-overrun 1 0
  call MPI_Finalize()
end program
