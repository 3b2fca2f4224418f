! An mpi_f08 program passes handles through MPI_VAL to and from routines that use the mpi module and mpif.h.
! RANKS 4
! CONFIGURATIONS wrapper-plain wrapper-optimised
module legacy_grid
  implicit none
contains
  subroutine create_row_comm(parent_comm, row_comm)
    use mpi
    integer, intent(in) :: parent_comm
    integer, intent(out) :: row_comm
    integer :: rank, ierror
    if (parent_comm /= MPI_COMM_WORLD) error stop 'parent_comm differs from MPI_COMM_WORLD'
    call MPI_Comm_rank(parent_comm, rank, ierror)
    call MPI_Comm_split(parent_comm, rank / 2, -rank, row_comm, ierror)
  end subroutine create_row_comm

  subroutine sum_and_free_comm(comm, total)
    include 'mpif.h'
    integer, intent(inout) :: comm, total
    integer :: ierror
    call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, comm, ierror)
    call MPI_Comm_free(comm, ierror)
  end subroutine sum_and_free_comm
end module legacy_grid

program main
  use mpi_f08
  use legacy_grid
  implicit none
  type(MPI_Comm) :: row_comm, duplicate
  integer :: rank, row_rank, total

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call create_row_comm(MPI_COMM_WORLD%MPI_VAL, row_comm%MPI_VAL)
  call MPI_Comm_rank(row_comm, row_rank)
  call check_condition(row_rank == 1 - mod(rank, 2), 'row_rank')
  call MPI_Comm_dup(row_comm, duplicate)
  total = rank
  call sum_and_free_comm(duplicate%MPI_VAL, total)
  call check_condition(total == merge(1, 5, rank < 2), 'total')
  call check_condition(duplicate == MPI_COMM_NULL, 'duplicate is null')
  call MPI_Comm_free(row_comm)
  call MPI_Finalize()
contains
  subroutine check_condition(condition, description)
    logical, intent(in) :: condition
    character(len=*), intent(in) :: description
    if (.not. condition) error stop 'check failed: ' // description
  end subroutine check_condition
end program main
