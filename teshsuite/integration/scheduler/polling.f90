! Each rank completes a ring exchange with each completion call, and then leaks a request if one test fails.
program polling
  use mpi
  implicit none
  integer :: rank, ranks, next, previous, variant, request_index, left, done_count, error
  integer :: requests(2), indexes(2), status(MPI_STATUS_SIZE), statuses(MPI_STATUS_SIZE, 2)
  integer, save :: received
  logical :: done

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  next = mod(rank + 1, ranks)
  previous = mod(rank + ranks - 1, ranks)

  do variant = 1, 3
    call MPI_Irecv(received, 1, MPI_INTEGER, MPI_ANY_SOURCE, variant, MPI_COMM_WORLD, requests(1), error)
    call MPI_Isend(rank, 1, MPI_INTEGER, next, variant, MPI_COMM_WORLD, requests(2), error)
    left = 2
    do while (left > 0)
      if (variant == 1) then
        call MPI_Waitany(2, requests, request_index, status, error)
        if (requests(request_index) /= MPI_REQUEST_NULL) call MPI_Abort(MPI_COMM_WORLD, 1, error)
        left = left - 1
      else if (variant == 2) then
        call MPI_Waitsome(2, requests, done_count, indexes, statuses, error)
        left = left - done_count
      else
        call MPI_Testall(2, requests, done, MPI_STATUSES_IGNORE, error)
        if (done) left = 0
      end if
    end do
    if (received /= previous) call MPI_Abort(MPI_COMM_WORLD, 1, error)
  end do

  received = rank
  call MPI_Sendrecv_replace(received, 1, MPI_INTEGER, next, 4, MPI_ANY_SOURCE, 4, MPI_COMM_WORLD, status, error)
  if (received /= previous .or. status(MPI_SOURCE) /= previous) call MPI_Abort(MPI_COMM_WORLD, 1, error)

  call MPI_Irecv(received, 1, MPI_INTEGER, previous, 5, MPI_COMM_WORLD, requests(1), error) ! dropped
  call MPI_Send(rank, 1, MPI_INTEGER, next, 5, MPI_COMM_WORLD, error)
  call MPI_Barrier(MPI_COMM_WORLD, error)
  call MPI_Test(requests(1), done, status, error)
  call MPI_Finalize(error)
end program polling
