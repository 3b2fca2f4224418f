! RANKS 2
! END abort
! A runtime error aborts the run before the datatype is freed, so the leak check is skipped.
program p
  use mpi
  integer :: e, t
  real, allocatable :: c(:)
  call MPI_Init(e)
  call MPI_Type_contiguous(2, MPI_INTEGER, t, e)
  allocate(c(3))
  allocate(c(3))
  call MPI_Type_free(t, e)
  call MPI_Finalize(e)
end program
