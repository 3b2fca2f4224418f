! Passes handles and statuses between mpi_f08, mpif.h and C, and wraps MPI_Barrier through the profiling interface.
module counters
  integer :: barrier_count = 0
end module

subroutine MPI_Barrier_f08(comm, ierror)
  use mpi_f08, only: MPI_Comm, PMPI_Barrier
  use counters
  implicit none
  type(MPI_Comm), intent(in) :: comm
  integer, optional, intent(out) :: ierror
  barrier_count = barrier_count + 1
  call PMPI_Barrier(comm, ierror)
end subroutine

subroutine synchronize_ranks(comm)
  use mpi_f08
  implicit none
  type(MPI_Comm), intent(in) :: comm
  call MPI_Barrier(comm)
end subroutine

program mixed
  use mpi_f08
  use counters
  implicit none
  interface
    subroutine post_receive(comm, value, request) bind(C)
      import
      type(MPI_Comm) :: comm
      integer, asynchronous :: value
      type(MPI_Request) :: request
    end subroutine
    integer function get_tag(status) bind(C)
      import
      type(MPI_Status) :: status
    end function
  end interface
  type(MPI_Comm) :: comm
  type(MPI_Request) :: request
  type(MPI_Status) :: status
  integer, asynchronous :: value

  call MPI_Init()
  call MPI_Comm_dup(MPI_COMM_WORLD, comm)
  call post_receive(comm, value, request)
  call send_sum(comm%MPI_VAL)
  call MPI_Wait(request, status)
  call synchronize_ranks(comm)
  print '(4(i0, 1x))', value, get_tag(status), get_tag(MPI_STATUS_IGNORE), barrier_count
  call MPI_Finalize()
end program
