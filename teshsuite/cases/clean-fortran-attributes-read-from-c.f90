! An attribute has the meaning of the call that set it, in both languages. Callbacks get Fortran arguments.
! RANKS 2
! CONFIGURATIONS wrapper-plain wrapper-optimised
module callbacks
  use, intrinsic :: iso_c_binding
  use mpi
  implicit none
  integer(MPI_ADDRESS_KIND) :: deleted_sum = 0
  integer :: handled_comm = -1, handled_code = -1
  interface
    type(c_ptr) function convert_comm(comm) bind(c, name='MPI_Comm_f2c')
      import
      integer(c_int), value :: comm
    end function
    integer(c_int) function get_attribute_in_c(comm, keyval, attribute, flag) bind(c, name='MPI_Comm_get_attr')
      import
      type(c_ptr), value :: comm
      integer(c_int), value :: keyval
      type(c_ptr) :: attribute
      integer(c_int) :: flag
    end function
    integer(c_int) function set_attribute_in_c(comm, keyval, attribute) bind(c, name='MPI_Comm_set_attr')
      import
      type(c_ptr), value :: comm, attribute
      integer(c_int), value :: keyval
    end function
  end interface
contains
  subroutine copy_wide(comm, keyval, state, original, copy, flag, ierror)
    integer :: comm, keyval, ierror
    integer(MPI_ADDRESS_KIND) :: state, original, copy
    logical :: flag
    copy = original + state
    flag = comm == MPI_COMM_WORLD
    ierror = MPI_SUCCESS
  end subroutine

  subroutine delete_wide(comm, keyval, attribute, state, ierror)
    integer :: comm, keyval, ierror
    integer(MPI_ADDRESS_KIND) :: attribute, state
    deleted_sum = deleted_sum + attribute
    ierror = MPI_SUCCESS
  end subroutine

  subroutine copy_narrow(comm, keyval, state, original, copy, flag, ierror)
    integer :: comm, keyval, state, original, copy, ierror
    logical :: flag
    copy = original + state
    flag = .true.
    ierror = MPI_SUCCESS
  end subroutine

  subroutine record_error(comm, code)
    integer :: comm, code
    handled_comm = comm
    handled_code = code
  end subroutine
end module

program attributes
  use callbacks
  implicit none
  integer(MPI_ADDRESS_KIND), parameter :: large = 2_MPI_ADDRESS_KIND**40
  integer(MPI_ADDRESS_KIND) :: wide
  integer(MPI_ADDRESS_KIND), pointer :: wide_pointer
  integer, pointer :: narrow_pointer
  integer :: wide_key, narrow_key, narrow, comm, handler, c_flag, ierror
  logical :: flag
  type(c_ptr) :: c_value

  call MPI_Init(ierror)
  call MPI_Comm_create_keyval(copy_wide, delete_wide, wide_key, large, ierror)
  call MPI_Keyval_create(copy_narrow, MPI_NULL_DELETE_FN, narrow_key, -3, ierror)
  call MPI_Comm_set_attr(MPI_COMM_WORLD, wide_key, large + 5, ierror)
  call MPI_Attr_put(MPI_COMM_WORLD, narrow_key, -4, ierror)
  call MPI_Comm_dup(MPI_COMM_WORLD, comm, ierror)

  call MPI_Comm_get_attr(comm, narrow_key, wide, flag, ierror)
  if (.not. flag .or. wide /= -7) error stop 1
  call MPI_Attr_get(comm, wide_key, narrow, flag, ierror)
  if (.not. flag .or. narrow /= 5) error stop 2
  ierror = get_attribute_in_c(convert_comm(comm), wide_key, c_value, c_flag)
  call c_f_pointer(c_value, wide_pointer)
  if (wide_pointer /= 2*large + 5) error stop 3
  ierror = get_attribute_in_c(convert_comm(comm), narrow_key, c_value, c_flag)
  call c_f_pointer(c_value, narrow_pointer)
  if (narrow_pointer /= -7) error stop 4
  ierror = set_attribute_in_c(convert_comm(comm), wide_key, transfer(17_c_intptr_t, c_value))
  call MPI_Comm_get_attr(comm, wide_key, wide, flag, ierror)
  if (wide /= 17 .or. deleted_sum /= 2*large + 5) error stop 5
  call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, wide, flag, ierror)
  if (wide /= huge(0)) error stop 6

  call MPI_Comm_create_errhandler(record_error, handler, ierror)
  call MPI_Comm_set_errhandler(comm, handler, ierror)
  call MPI_Errhandler_free(handler, ierror)
  call MPI_Send(narrow, 1, MPI_INTEGER, 2, 0, comm, ierror)
  if (ierror /= MPI_ERR_RANK .or. handled_code /= ierror .or. handled_comm /= comm) error stop 7

  call MPI_Comm_free(comm, ierror)
  call MPI_Comm_free_keyval(wide_key, ierror)
  call MPI_Keyval_free(narrow_key, ierror)
  call MPI_Finalize(ierror)
  if (deleted_sum /= 3*large + 27) error stop 8
end program
