! The mpi module writes a file whose name is a blank-padded array element, and Fortran stream input reads it back.
! RANKS 2
! CONFIGURATIONS wrapper-plain wrapper-optimised
program main
  use mpi
  implicit none
  character(len=16) :: names(2) = [character(len=16) :: 'values.bin', 'other/name']
  integer :: rank, file_handle, ierror, element_count, input_unit, values(3), stored(6), status(MPI_STATUS_SIZE)
  integer(kind=MPI_OFFSET_KIND) :: offset

  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  call MPI_File_open(MPI_COMM_WORLD, names(1), MPI_MODE_CREATE + MPI_MODE_WRONLY, MPI_INFO_NULL, file_handle, ierror)
  call check_condition(ierror == MPI_SUCCESS .and. file_handle /= MPI_FILE_NULL, 'MPI_File_open')
  call MPI_File_set_errhandler(file_handle, MPI_ERRORS_RETURN, ierror)
  values = 10 * rank + [1, 2, 3]
  offset = 12 * rank
  call MPI_File_write_at(file_handle, offset, values, 3, MPI_INTEGER, status, ierror)
  call MPI_Get_count(status, MPI_INTEGER, element_count, ierror)
  call check_condition(element_count == 3, 'element_count')
  call MPI_File_sync(file_handle, ierror)
  call MPI_File_close(file_handle, ierror)
  call check_condition(file_handle == MPI_FILE_NULL, 'file_handle is null')
  call MPI_Barrier(MPI_COMM_WORLD, ierror)
  if (rank == 0) then
    open (newunit=input_unit, file='values.bin', access='stream', status='old', action='read')
    read (input_unit) stored
    close (input_unit)
    call check_condition(all(stored == [1, 2, 3, 11, 12, 13]), 'stored')
  end if
  call MPI_Finalize(ierror)
contains
  subroutine check_condition(condition, description)
    logical, intent(in) :: condition
    character(len=*), intent(in) :: description
    if (.not. condition) error stop 'check failed: ' // description
  end subroutine check_condition
end program main
