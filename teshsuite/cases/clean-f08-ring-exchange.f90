! A ring exchange uses the mpi_f08 handle and status types, keyword arguments and optional ierror arguments.
! RANKS 4
! CONFIGURATIONS wrapper-plain wrapper-optimised
program main
  use mpi_f08
  implicit none
  type(MPI_Comm) :: ring
  type(MPI_Datatype) :: pair_type
  type(MPI_Request) :: requests(2)
  type(MPI_Status) :: status, statuses(2)
  integer :: rank, rank_count, left, right, element_count, ierror, totals(2), token
  double precision, asynchronous :: outgoing(4), incoming(6)
  logical :: converged

  ierror = -1
  call MPI_Init(ierror)
  call check_condition(ierror == MPI_SUCCESS, 'ierror of MPI_Init')
  call MPI_Comm_dup(newcomm=ring, comm=MPI_COMM_WORLD)
  call check_condition(ring /= MPI_COMM_WORLD .and. ring /= MPI_COMM_NULL, 'ring is a new handle')
  call MPI_Comm_rank(ring, rank)
  call MPI_Comm_size(comm=ring, size=rank_count, ierror=ierror)
  left = modulo(rank - 1, rank_count)
  right = modulo(rank + 1, rank_count)
  call MPI_Type_contiguous(2, MPI_DOUBLE_PRECISION, pair_type)
  call MPI_Type_commit(pair_type)

  outgoing = rank + [0.25d0, 0.5d0, 0.75d0, 1d0]
  incoming = -1
  call MPI_Irecv(incoming, 3, pair_type, left, MPI_ANY_TAG, ring, requests(1))
  call MPI_Isend(buf=outgoing, count=2, datatype=pair_type, dest=right, tag=10 + rank, comm=ring, request=requests(2))
  call MPI_Waitall(2, requests, statuses)
  call MPI_Get_count(statuses(1), pair_type, element_count)
  call check_condition(requests(1) == MPI_REQUEST_NULL .and. requests(2) == MPI_REQUEST_NULL, 'requests are null')
  call check_condition(statuses(1)%MPI_SOURCE == left .and. statuses(1)%MPI_TAG == 10 + left, 'source and tag')
  call check_condition(element_count == 2, 'element_count')
  call check_condition(all(incoming == [left + [0.25d0, 0.5d0, 0.75d0, 1d0], -1d0, -1d0]), 'incoming')

  call MPI_Sendrecv(rank, 1, MPI_INTEGER, left, 1, token, 1, MPI_INTEGER, right, 1, ring, status)
  call check_condition(token == right .and. status%MPI_SOURCE == right, 'token of MPI_Sendrecv')
  call MPI_Sendrecv_replace(token, 1, MPI_INTEGER, right, 2, left, 2, ring, MPI_STATUS_IGNORE)
  call check_condition(token == rank, 'token of MPI_Sendrecv_replace')
  totals = [rank, 1]
  call MPI_Allreduce(MPI_IN_PLACE, totals, 2, MPI_INTEGER, MPI_SUM, ring)
  call check_condition(all(totals == [6, 4]), 'totals')
  call MPI_Allreduce(rank /= 2, converged, 1, MPI_LOGICAL, MPI_LAND, ring)
  call check_condition(.not. converged, 'converged')

  call MPI_Type_free(pair_type)
  call MPI_Comm_free(ring)
  call check_condition(pair_type == MPI_DATATYPE_NULL .and. ring == MPI_COMM_NULL, 'freed handles are null')
  call MPI_Finalize()
contains
  subroutine check_condition(condition, description)
    logical, intent(in) :: condition
    character(len=*), intent(in) :: description
    if (.not. condition) error stop 'check failed: ' // description
  end subroutine check_condition
end program main
