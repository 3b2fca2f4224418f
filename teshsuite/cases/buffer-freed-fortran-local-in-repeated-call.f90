! send_step returns while the send of its local array is pending, and its next invocation completes that send.
! receive_steps completes its receives in a loop, and is correct.
! RANKS 2
! FLAGS -fno-inline
subroutine send_step(step, request)
  use mpi
  implicit none
  integer :: step, request, error, values(8)
  if (step > 0) call MPI_Wait(request, MPI_STATUS_IGNORE, error)
  values = step
  if (step < 3) call MPI_Isend(values, 8, MPI_INTEGER, 1, 0, MPI_COMM_WORLD, request, error) ! EXPECT buffer-freed 3 0
end subroutine

subroutine receive_steps(step_count)
  use mpi
  implicit none
  integer :: step_count, step, request, error, values(8)
  do step = 0, step_count
    if (step > 0) call MPI_Wait(request, MPI_STATUS_IGNORE, error)
    if (step < step_count) call MPI_Irecv(values, 8, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, request, error)
  end do
end subroutine

program main
  use mpi
  implicit none
  integer :: error, rank, step, request
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  if (rank == 1) call receive_steps(3)
  do step = 0, 3
    if (rank == 0) call send_step(step, request)
  end do
  call MPI_Finalize(error)
end program
