! Ranks write columns through a view and read them back. The last split collective is never ended.
! RANKS 2
! CONFIGURATIONS linked linked-mmap wrapper-optimised
program main
  use mpi
  implicit none
  character(len=32) :: path = 'columns.dat'
  integer :: rank, file, column, request, count, ierr, status(MPI_STATUS_SIZE)
  integer, asynchronous :: own(3), matrix(7)
  integer(kind=8) :: displacement, zero = 0

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  own = [1, 3, 5] + rank
  displacement = 4 * rank
  call MPI_Type_vector(3, 1, 2, MPI_INTEGER, column, ierr)
  call MPI_Type_commit(column, ierr)
  call MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_CREATE + MPI_MODE_RDWR, MPI_INFO_NULL, file, ierr)
  call MPI_File_set_view(file, displacement, MPI_INTEGER, column, 'external32', MPI_INFO_NULL, ierr)
  call MPI_Type_free(column, ierr)
  call MPI_File_write_all_begin(file, own, 3, MPI_INTEGER, ierr)
  call MPI_File_write_all_end(file, own, status, ierr)
  call MPI_File_set_view(file, zero, MPI_INTEGER, MPI_INTEGER, 'external32', MPI_INFO_NULL, ierr)
  call MPI_File_iread(file, matrix, 7, MPI_INTEGER, request, ierr)
  call MPI_Wait(request, status, ierr)
  call MPI_Get_count(status, MPI_INTEGER, count, ierr)
  if (count /= 6 .or. any(matrix(:6) /= [1, 2, 3, 4, 5, 6])) call MPI_Abort(MPI_COMM_WORLD, 1, ierr)
  call MPI_File_read_ordered_begin(file, matrix, 1, MPI_INTEGER, ierr) ! EXPECT request 2 0-1
  call MPI_File_close(file, ierr)
  call MPI_Finalize(ierr)
end program
