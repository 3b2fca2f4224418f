! Each rank cancels a send, and then sends another message with the same tag.
program cancelled_send
  use mpi
  implicit none
  integer :: rank, value, request, status(MPI_STATUS_SIZE), error
  logical :: cancelled

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  value = -1
  call MPI_Isend(value, 1, MPI_INTEGER, 1 - rank, 7, MPI_COMM_WORLD, request, error)
  call MPI_Cancel(request, error)
  call MPI_Wait(request, status, error)
  call MPI_Test_cancelled(status, cancelled, error)
  call MPI_Barrier(MPI_COMM_WORLD, error)
  call MPI_Sendrecv(rank, 1, MPI_INTEGER, 1 - rank, 7, value, 1, MPI_INTEGER, 1 - rank, 7, MPI_COMM_WORLD, status, error)
  if (.not. cancelled .or. value /= 1 - rank) call MPI_Abort(MPI_COMM_WORLD, 1, error)
  call MPI_Finalize(error)
end program cancelled_send
