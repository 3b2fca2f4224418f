! The functions of static-handle.c, which here keep the rank in a file on the same unit in every rank.
module state
  use mpi
  implicit none
  integer :: comm = MPI_COMM_NULL
contains
  subroutine state_open() bind(c)
    integer :: rank, ierr
    open (10, status='scratch')
    call MPI_Comm_dup(MPI_COMM_WORLD, comm, ierr)
    call MPI_Comm_rank(comm, rank, ierr)
    write (10, *) rank
  end subroutine state_open

  subroutine state_close() bind(c)
    integer :: ierr
    call MPI_Comm_free(comm, ierr)
  end subroutine state_close

  integer function state_get_rank() bind(c)
    rewind (10)
    read (10, *) state_get_rank
  end function state_get_rank
end module state
