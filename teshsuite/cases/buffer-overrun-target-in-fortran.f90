! A one-based index is passed as the target displacement.
! RANKS 2
program main
  use mpi
  implicit none
  integer :: error, rank, window, request, memory(8), origin(1)
  integer(8) :: byte_count = 32, displacement
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  origin = rank
  call MPI_Win_create(memory, byte_count, 4, MPI_INFO_NULL, MPI_COMM_WORLD, window, error)
  call MPI_Win_lock(MPI_LOCK_SHARED, 1 - rank, 0, window, error)
  displacement = 7
  call MPI_Put(origin, 1, MPI_INTEGER, 1 - rank, displacement, 1, MPI_INTEGER, window, error)
  displacement = 8
  call MPI_Rput(origin, 1, MPI_INTEGER, 1 - rank, displacement, 1, MPI_INTEGER, window, request, error) ! EXPECT buffer-overrun 2 0-1
  call MPI_Wait(request, MPI_STATUS_IGNORE, error)
  call MPI_Win_unlock(1 - rank, window, error)
  call MPI_Win_free(window, error)
  call MPI_Finalize(error)
end program
