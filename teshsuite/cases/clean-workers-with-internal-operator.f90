! Rank 0 stays outside a split, and the workers send buffers of two types and reduce with an internal procedure.
! RANKS 4
! CONFIGURATIONS wrapper-plain wrapper-optimised
program main
  use mpi
  implicit none
  integer :: rank, worker_comm, divisor_op, divisor, step_count, ierror, status(MPI_STATUS_SIZE)
  integer(kind=MPI_COUNT_KIND) :: byte_count
  double precision :: weights(3)
  character :: attached_buffer(2 * MPI_BSEND_OVERHEAD + 64)
  integer :: attached_size

  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  call MPI_Type_size_x(MPI_DOUBLE_PRECISION, byte_count, ierror)
  call check_condition(byte_count == 8 .and. MPI_Aint_add(8_MPI_ADDRESS_KIND, 4_MPI_ADDRESS_KIND) == 12, 'sizes')
  call MPI_Comm_split(MPI_COMM_WORLD, merge(MPI_UNDEFINED, 1, rank == 0), rank, worker_comm, ierror)
  call check_condition((worker_comm == MPI_COMM_NULL) .eqv. (rank == 0), 'worker_comm')
  if (worker_comm /= MPI_COMM_NULL) then
    call MPI_Op_create(compute_common_divisor, .true., divisor_op, ierror)
    call MPI_Allreduce(6 * (rank + 1), divisor, 1, MPI_INTEGER, divisor_op, worker_comm, ierror)
    call check_condition(divisor == 6, 'divisor')
    call MPI_Op_free(divisor_op, ierror)
    call MPI_Comm_free(worker_comm, ierror)
    call check_condition(divisor_op == MPI_OP_NULL .and. worker_comm == MPI_COMM_NULL, 'freed handles are null')
  end if

  if (rank == 1) then
    step_count = 12
    weights = [0.5d0, 0.25d0, 0.125d0]
    call MPI_Buffer_attach(attached_buffer, size(attached_buffer), ierror)
    call MPI_Bsend(step_count, 1, MPI_INTEGER, 0, 1, MPI_COMM_WORLD, ierror)
    call MPI_Bsend(weights, 3, MPI_DOUBLE_PRECISION, 0, 2, MPI_COMM_WORLD, ierror)
    call MPI_Buffer_detach(attached_buffer, attached_size, ierror)
    call check_condition(attached_size == size(attached_buffer), 'attached_size')
  else if (rank == 0) then
    call MPI_Recv(weights, 3, MPI_DOUBLE_PRECISION, MPI_ANY_SOURCE, 2, MPI_COMM_WORLD, status, ierror)
    call MPI_Recv(step_count, 1, MPI_INTEGER, 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierror)
    call check_condition(status(MPI_SOURCE) == 1 .and. status(MPI_TAG) == 2, 'source and tag')
    call check_condition(step_count == 12 .and. all(weights == [0.5d0, 0.25d0, 0.125d0]), 'step_count and weights')
  end if
  call MPI_Finalize(ierror)
contains
  subroutine compute_common_divisor(input, accumulator, element_count, datatype)
    integer :: element_count, datatype, input(element_count), accumulator(element_count)
    integer :: index, operand, remainder
    do index = 1, element_count
      operand = input(index)
      do while (operand /= 0)
        remainder = mod(accumulator(index), operand)
        accumulator(index) = operand
        operand = remainder
      end do
    end do
  end subroutine compute_common_divisor

  subroutine check_condition(condition, description)
    logical, intent(in) :: condition
    character(len=*), intent(in) :: description
    if (.not. condition) error stop 'check failed: ' // description
  end subroutine check_condition
end program main
