! RANKS 2
! CONFIGURATIONS wrapper-plain wrapper-optimised
! FLAGS -std=f2018
module callbacks
  use mpi_f08
  implicit none
  integer :: handled_error = MPI_SUCCESS
contains
  subroutine record_error(comm, error_code)
    type(MPI_Comm) :: comm
    integer :: error_code
    if (comm == MPI_COMM_SELF) call MPI_Error_class(error_code, handled_error)
  end subroutine

  subroutine query_request(extra_state, status, ierror)
    integer(MPI_ADDRESS_KIND) :: extra_state
    type(MPI_Status) :: status
    integer :: ierror
    call MPI_Status_set_elements(status, MPI_INTEGER, int(extra_state), ierror)
  end subroutine

  subroutine free_request(extra_state, ierror)
    integer(MPI_ADDRESS_KIND) :: extra_state
    integer :: ierror
    extra_state = 0
    ierror = MPI_SUCCESS
  end subroutine

  subroutine cancel_request(extra_state, complete, ierror)
    integer(MPI_ADDRESS_KIND) :: extra_state
    logical :: complete
    integer :: ierror
    error stop 'cancelled'
  end subroutine
end module

subroutine free_through_integer(id)
  use mpi
  implicit none
  integer :: id, error
  call MPI_Comm_free(id, error)
end subroutine

program interfaces
  use, intrinsic :: iso_c_binding
  use callbacks
  implicit none
  integer :: rank, provided

  call MPI_Init_thread(provided=provided, required=MPI_THREAD_FUNNELED)
  call MPI_Comm_rank(rank=rank, comm=MPI_COMM_WORLD)
  call check_handles()
  call check_callbacks()
  call check_internal_procedure(10)
  call check_pointers()
  call check_graph()
  call MPI_Finalize()

contains

  subroutine check_handles()
    type(MPI_Comm) :: comms(2)
    type(MPI_Status) :: status
    integer :: status_array(MPI_STATUS_SIZE), size, value
    call MPI_Comm_dup(MPI_COMM_WORLD, comms(1))
    comms(2) = MPI_COMM_WORLD
    if (any((comms == MPI_COMM_WORLD) .neqv. [.false., .true.])) error stop 'comparison'
    call free_through_integer(comms(1)%MPI_VAL)
    if (comms(1) /= MPI_COMM_NULL) error stop 'MPI_VAL'
    call PMPI_Sendrecv(rank, 1, MPI_INTEGER, 1 - rank, 4, value, 1, MPI_INTEGER, 1 - rank, 4, comms(2), status)
    call MPI_Status_f082f(status, status_array)
    if (status%MPI_TAG /= 4 .or. status_array(MPI_SOURCE) /= value) error stop 'status'
    call MPI_Sizeof([(1d0, 0d0)], size)
    if (size /= 16 .or. MPI_Aint_diff(MPI_Aint_add(8_8, 4_8), 2_8) /= 10) error stop 'sizes'
    if (PMPI_Wtime() <= 0 .or. PMPI_Wtick() /= MPI_Wtick()) error stop 'clock'
  end subroutine

  subroutine check_callbacks()
    type(MPI_Errhandler) :: handler
    type(MPI_Request) :: request
    type(MPI_Status) :: status
    integer(MPI_ADDRESS_KIND), volatile :: state
    integer :: error, count
    call MPI_Comm_create_errhandler(record_error, handler)
    call MPI_Comm_set_errhandler(MPI_COMM_SELF, handler)
    call MPI_Errhandler_free(handler)
    call MPI_Send(rank, 1, MPI_INTEGER, 5, 0, MPI_COMM_SELF, error)
    if (error == MPI_SUCCESS .or. handled_error /= MPI_ERR_RANK) error stop 'error handler'
    state = 3
    call MPI_Grequest_start(query_request, free_request, cancel_request, state, request)
    call MPI_Grequest_complete(request)
    call MPI_Wait(request, status)
    call MPI_Get_count(status, MPI_INTEGER, count)
    if (count /= 3 .or. state /= 0 .or. request /= MPI_REQUEST_NULL) error stop 'generalized request'
  end subroutine

  subroutine check_internal_procedure(base)
    integer, intent(in) :: base
    integer, external :: concatenate_digits
    if (concatenate_digits(rank + 1, base) /= 12) error stop 'operator'
  end subroutine

  subroutine check_pointers()
    type(c_ptr) :: memory, detached
    integer, pointer :: buffer(:)
    integer :: size
    call MPI_Alloc_mem(400_MPI_ADDRESS_KIND, MPI_INFO_NULL, memory)
    call c_f_pointer(memory, buffer, [100])
    call MPI_Buffer_attach(buffer, 400)
    call MPI_Buffer_detach(detached, size)
    if (.not. c_associated(detached, memory) .or. size /= 400) error stop 'detached buffer'
    call MPI_Free_mem(buffer)
  end subroutine

  ! Rank 0 sends to rank 1, so the arrays of types have different lengths.
  subroutine check_graph()
    type(MPI_Comm) :: graph
    integer :: in_degree, out_degree, value
    logical :: is_weighted
    call MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, rank, [0], MPI_UNWEIGHTED, 1 - rank, [1], MPI_UNWEIGHTED, &
                                        MPI_INFO_NULL, .false., graph)
    call MPI_Dist_graph_neighbors_count(graph, in_degree, out_degree, is_weighted)
    value = 0
    call MPI_Neighbor_alltoallw(9, [1], [0_8], [MPI_INTEGER], value, [1], [0_8], [MPI_INTEGER], graph)
    if (is_weighted .or. value /= 9 * rank) error stop 'graph'
    call MPI_Comm_free(graph)
  end subroutine
end program

! The operator reads `base` from the frame of its host, so gfortran passes a trampoline on the stack.
integer function concatenate_digits(digit, base) result(number)
  use, intrinsic :: iso_c_binding
  use mpi_f08
  implicit none
  integer, intent(in) :: digit, base
  type(MPI_Op) :: op
  call MPI_Op_create(append_digit, .false., op)
  call MPI_Allreduce(digit, number, 1, MPI_INTEGER, op, MPI_COMM_WORLD)
  call MPI_Op_free(op)
contains
  subroutine append_digit(invec, inoutvec, len, datatype)
    type(c_ptr), value :: invec, inoutvec
    integer :: len
    type(MPI_Datatype) :: datatype
    integer, pointer :: left, right
    if (len /= 1 .or. datatype /= MPI_INTEGER) error stop 'arguments of the operator'
    call c_f_pointer(invec, left)
    call c_f_pointer(inoutvec, right)
    right = base * left + right
  end subroutine
end function
