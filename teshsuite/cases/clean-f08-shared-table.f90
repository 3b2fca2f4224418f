! The ranks of a node fill one lookup table in a shared window, which they map with c_f_pointer.
! RANKS 4
! CONFIGURATIONS wrapper-plain wrapper-optimised
program main
  use, intrinsic :: iso_c_binding, only: c_ptr, c_f_pointer
  use mpi_f08
  implicit none
  integer, parameter :: row_count = 8
  type(MPI_Comm) :: node_comm
  type(MPI_Win) :: window
  type(c_ptr) :: base
  integer :: node_rank, node_size, displacement_unit, row, column
  integer(kind=MPI_ADDRESS_KIND) :: byte_count
  double precision, pointer, volatile :: table(:, :)

  call MPI_Init()
  call MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, node_comm)
  call MPI_Comm_rank(node_comm, node_rank)
  call MPI_Comm_size(node_comm, node_size)
  byte_count = merge(8 * row_count * node_size, 0, node_rank == 0)
  call MPI_Win_allocate_shared(byte_count, 8, MPI_INFO_NULL, node_comm, base, window)
  call MPI_Win_shared_query(window, 0, byte_count, displacement_unit, base)
  call check_condition(byte_count == 8 * row_count * node_size .and. displacement_unit == 8, 'segment of node rank 0')
  call c_f_pointer(base, table, [row_count, node_size])

  call MPI_Win_fence(0, window)
  table(:, node_rank + 1) = [(100d0 * node_rank + row, row = 1, row_count)]
  call MPI_Win_fence(0, window)
  do column = 1, node_size
    call check_condition(all(table(:, column) == [(100d0 * (column - 1) + row, row = 1, row_count)]), 'table column')
  end do
  call MPI_Win_free(window)
  call check_condition(window == MPI_WIN_NULL, 'window is null')
  call MPI_Comm_free(node_comm)
  call MPI_Finalize()
contains
  subroutine check_condition(condition, description)
    logical, intent(in) :: condition
    character(len=*), intent(in) :: description
    if (.not. condition) error stop 'check failed: ' // description
  end subroutine check_condition
end program main
