! SMPI's Fortran bindings of the synchronous sends do not convert MPI_BOTTOM. Schedule 1 also makes MPI_Send one of them.
! RANKS 2
program main
  use mpi
  implicit none
  integer :: rank, absolute_type, request, received, i, ierr, status(MPI_STATUS_SIZE)
  integer, volatile, target :: sent
  integer(kind=MPI_ADDRESS_KIND) :: address(1)

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)

  if (rank == 0) then
    sent = 42
    address(1) = loc(sent)
    call MPI_Type_create_hindexed(1, [1], address, MPI_INTEGER, absolute_type, ierr)
    call MPI_Type_commit(absolute_type, ierr)
    call MPI_Send(MPI_BOTTOM, 1, absolute_type, 1, 0, MPI_COMM_WORLD, ierr)
    call MPI_Ssend(MPI_BOTTOM, 1, absolute_type, 1, 0, MPI_COMM_WORLD, ierr)
    call MPI_Issend(MPI_BOTTOM, 1, absolute_type, 1, 0, MPI_COMM_WORLD, request, ierr)
    call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
    call MPI_Type_free(absolute_type, ierr)
  else
    do i = 1, 3
      received = 0
      call MPI_Recv(received, 1, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, status, ierr)
      if (received /= 42) call MPI_Abort(MPI_COMM_WORLD, 1, ierr)
    end do
  end if

  call MPI_Finalize(ierr)
end program main
