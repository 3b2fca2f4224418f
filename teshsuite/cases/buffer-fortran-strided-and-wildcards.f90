! Rank 0 modifies a row while its send is pending. Wildcard receives are completed by each kind of completion call.
! RANKS 4
program main
  use mpi
  implicit none
  integer :: rank, ierr
  integer, volatile :: matrix(4, 4)
  integer :: incoming(4, 3), row, requests(3), indices(3), i, done
  integer :: statuses(MPI_STATUS_SIZE, 3)

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)

  matrix = rank
  call MPI_Type_vector(4, 1, 4, MPI_INTEGER, row, ierr)
  call MPI_Type_commit(row, ierr)
  do i = 1, 3
    call MPI_Irecv(incoming(1, i), 4, MPI_INTEGER, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, requests(i), ierr)
    call MPI_Send(matrix, 1, row, ieor(rank, 1), i, MPI_COMM_WORLD, ierr)
  end do
  call MPI_Waitany(1, requests, i, MPI_STATUS_IGNORE, ierr)
  call MPI_Waitsome(2, requests, done, indices, statuses, ierr)
  call MPI_Waitall(3, requests, MPI_STATUSES_IGNORE, ierr)

  call MPI_Isend(matrix(2, 1), 1, row, ieor(rank, 1), 9, MPI_COMM_WORLD, requests(1), ierr) ! EXPECT buffer-modified 1 0
  matrix(merge(2, 3, rank == 0), 4) = -1
  call MPI_Irecv(incoming(1, 1), 4, MPI_INTEGER, ieor(rank, 1), 9, MPI_COMM_WORLD, requests(2), ierr)
  call MPI_Send(incoming(4, 1), 1, MPI_INTEGER, MPI_PROC_NULL, 0, MPI_COMM_WORLD, ierr)
  call MPI_Bcast(incoming(4, 1), 1, MPI_INTEGER, 0, MPI_COMM_WORLD, ierr) ! EXPECT buffer-overlap 4 0-3
  call MPI_Waitall(2, requests, statuses, ierr)
  call MPI_Type_free(row, ierr)

  call MPI_Finalize(ierr)
end program main
