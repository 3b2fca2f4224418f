! The same calls through each Fortran binding: NAME STEPS. HEADER selects mpif.h, F08 mpi_f08, and otherwise it is mpi.
#ifdef F08
#define HANDLE(name) type(name)
#else
#define HANDLE(name) integer
#endif
program bindings
#ifdef F08
  use mpi_f08
#elif !defined HEADER
  use mpi
#endif
  implicit none
#ifdef HEADER
  include 'mpif.h'
#endif
  character(len=32) :: name, argument
  integer :: steps, step, rank, ranks, next, previous, error
  HANDLE(MPI_Datatype) :: column
  HANDLE(MPI_Request) :: requests(2)
  double precision :: outgoing(8), incoming(8), grid(64, 64)

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  call get_command_argument(1, name)
  call get_command_argument(2, argument)
  read (argument, *) steps
  next = modulo(rank + 1, ranks)
  previous = modulo(rank - 1, ranks)
  outgoing = rank
  grid = rank

  do step = 1, merge(steps, 0, name == 'datatypes')
    call MPI_Type_vector(4, 1, 2, MPI_DOUBLE_PRECISION, column, error)
    call MPI_Type_commit(column, error)
    call MPI_Type_free(column, error)
  end do
  do step = 1, merge(steps, 0, name == 'ring')
    call MPI_Irecv(incoming, 8, MPI_DOUBLE_PRECISION, previous, 0, MPI_COMM_WORLD, requests(1), error)
    call MPI_Isend(outgoing, 8, MPI_DOUBLE_PRECISION, next, 0, MPI_COMM_WORLD, requests(2), error)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
  end do
  do step = 1, merge(steps, 0, name == 'sections')
    call MPI_Sendrecv(grid(63, :), 64, MPI_DOUBLE_PRECISION, next, 0, grid(1, :), 64, MPI_DOUBLE_PRECISION, previous, &
                      0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
  end do
  call MPI_Barrier(MPI_COMM_WORLD, error)
  call MPI_Finalize(error)
end program bindings
