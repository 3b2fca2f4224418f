! Counts exceed an allocatable, a local and a saved array, and an array is deallocated before its wait.
! RANKS 2
program main
  use mpi
  implicit none
  integer :: rank, ierr, request, status(MPI_STATUS_SIZE)
  integer :: local(4), large_buffer(64)
  integer, save :: saved(4)
  integer, allocatable :: grown(:)

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  allocate (grown(4)) ! RELATED
  grown = 0
  local = 0
  if (rank == 0) then
    call MPI_Send(grown, 5, MPI_INTEGER, 1, 0, MPI_COMM_WORLD, ierr) ! EXPECT buffer-overrun 1 0
    call MPI_Send(local, 5, MPI_INTEGER, 1, 0, MPI_COMM_WORLD, ierr) ! EXPECT buffer-overrun 1 0
    call MPI_Send(saved, 5, MPI_INTEGER, 1, 0, MPI_COMM_WORLD, ierr) ! EXPECT buffer-overrun 1 0
    call MPI_Isend(grown, 4, MPI_INTEGER, 1, 0, MPI_COMM_WORLD, request, ierr)
    deallocate (grown) ! EXPECT buffer-freed 1 0
    call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
  else
    do request = 1, 4
      call MPI_Recv(large_buffer, 64, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, status, ierr)
    end do
  end if
  call MPI_Finalize(ierr)
end program
