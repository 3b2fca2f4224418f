! A solver object is copied by assignment, and the cleanup frees the communicator of both copies.
! RANKS 3
! CONFIGURATIONS wrapper-plain wrapper-optimised
program main
  use mpi_f08
  implicit none
  type :: solver_state
    type(MPI_Comm) :: comm
    integer :: iteration_count = 0
  end type solver_state
  type(solver_state) :: solver, backup
  integer :: ierror

  call MPI_Init()
  call MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN)
  call MPI_Comm_dup(MPI_COMM_WORLD, solver%comm)
  backup = solver
  call MPI_Barrier(solver%comm)
  call MPI_Comm_free(solver%comm) ! RELATED
  if (backup%comm /= MPI_COMM_NULL) call MPI_Comm_free(backup%comm, ierror) ! EXPECT double-free 3 0-2
  call MPI_Finalize()
end program main
