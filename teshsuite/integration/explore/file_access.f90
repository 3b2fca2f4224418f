! Increments the number in the file "counter", and aborts unless it was 1.
program file_access
  implicit none
  include 'mpif.h'
  integer :: error, rank, counter
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  if (rank == 0) then
    open(10, file='counter', status='old')
    read(10, *) counter
    close(10, status='delete')
    if (counter /= 1) call MPI_Abort(MPI_COMM_WORLD, 1, error)
    open(10, file='counter', status='new')
    write(10, '(i0)') counter + 1
    close(10)
    open(11, status='scratch')
    close(11)
  end if
  call MPI_Finalize(error)
end program
