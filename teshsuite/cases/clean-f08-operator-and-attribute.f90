! A library registers an mpi_f08 reduction operator and attribute callbacks that free its private communicator.
! RANKS 4
! CONFIGURATIONS wrapper-plain wrapper-optimised
module solver_callbacks
  use, intrinsic :: iso_c_binding, only: c_ptr, c_f_pointer
  use mpi_f08
  implicit none
  type(MPI_Comm) :: private_comm
  integer :: copy_count = 0, delete_count = 0
contains
  subroutine select_largest_magnitude(invec, inoutvec, len, datatype)
    type(c_ptr), value :: invec, inoutvec
    integer :: len
    type(MPI_Datatype) :: datatype
    double precision, pointer :: input(:), accumulator(:)
    call check_condition(datatype == MPI_DOUBLE_PRECISION, 'datatype of the operator')
    call c_f_pointer(invec, input, [len])
    call c_f_pointer(inoutvec, accumulator, [len])
    where (abs(input) > abs(accumulator)) accumulator = input
  end subroutine select_largest_magnitude

  subroutine copy_level(oldcomm, comm_keyval, extra_state, attribute_val_in, attribute_val_out, flag, ierror)
    type(MPI_Comm) :: oldcomm
    integer :: comm_keyval, ierror
    integer(kind=MPI_ADDRESS_KIND) :: extra_state, attribute_val_in, attribute_val_out
    logical :: flag
    copy_count = copy_count + 1
    attribute_val_out = attribute_val_in + extra_state
    flag = .true.
    ierror = MPI_SUCCESS
  end subroutine copy_level

  subroutine delete_level(comm, comm_keyval, attribute_val, extra_state, ierror)
    type(MPI_Comm) :: comm
    integer :: comm_keyval, ierror
    integer(kind=MPI_ADDRESS_KIND) :: attribute_val, extra_state
    delete_count = delete_count + 1
    if (attribute_val == 100) call MPI_Comm_free(private_comm)
    ierror = MPI_SUCCESS
  end subroutine delete_level

  subroutine check_condition(condition, description)
    logical, intent(in) :: condition
    character(len=*), intent(in) :: description
    if (.not. condition) error stop 'check failed: ' // description
  end subroutine check_condition
end module solver_callbacks

program main
  use solver_callbacks
  implicit none
  type(MPI_Comm) :: fine_comm, coarse_comm
  type(MPI_Op) :: magnitude_op
  integer :: rank, keyval
  integer(kind=MPI_ADDRESS_KIND) :: level
  double precision :: largest(2)
  logical :: found

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_dup(MPI_COMM_WORLD, private_comm)
  call MPI_Comm_dup(MPI_COMM_WORLD, fine_comm)
  call MPI_Comm_create_keyval(copy_level, delete_level, keyval, 5_MPI_ADDRESS_KIND)
  call MPI_Comm_set_attr(fine_comm, keyval, 100_MPI_ADDRESS_KIND)
  call MPI_Comm_dup(fine_comm, coarse_comm)
  call MPI_Comm_get_attr(coarse_comm, keyval, level, found)
  call check_condition(found .and. level == 105 .and. copy_count == 1, 'copied level')

  call MPI_Op_create(select_largest_magnitude, .true., magnitude_op)
  call MPI_Allreduce([-1.5d0 * rank, 4d0 - rank], largest, 2, MPI_DOUBLE_PRECISION, magnitude_op, private_comm)
  call check_condition(all(largest == [-4.5d0, 4d0]), 'largest')
  call MPI_Op_free(magnitude_op)
  call MPI_Comm_free(coarse_comm)
  call MPI_Comm_free(fine_comm)
  call MPI_Comm_free_keyval(keyval)
  call check_condition(delete_count == 2 .and. private_comm == MPI_COMM_NULL, 'delete callbacks')
  call check_condition(magnitude_op == MPI_OP_NULL .and. keyval == MPI_KEYVAL_INVALID, 'freed handles are null')
  call MPI_Finalize()
end program main
