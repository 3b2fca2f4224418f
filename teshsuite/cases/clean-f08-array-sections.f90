! RANKS 3
! WATCHED
! CONFIGURATIONS wrapper-plain wrapper-optimised
! Each transfer of a section with gaps must have the effect of the same assignment, and touch nothing else.
program sections
  use mpi_f08
  implicit none
  type :: particle
    integer :: id
    real(8) :: mass
  end type
  integer, asynchronous :: source(6, 5, 4), received(6, 5, 4)
  integer :: expected(6, 5, 4), origin(6, 5, 4), rank, next, previous
  type(MPI_Request) :: requests(2)
  type(MPI_Status) :: status

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  next = modulo(rank + 1, 3)
  previous = modulo(rank - 1, 3)
  source = get_values(rank)
  origin = get_values(previous)
  expected = 0
  received = 0
  call exchange_faces()
  call exchange_prefixes()
  call exchange_with_derived_types()
  call exchange_component_pointers()
  call exchange_intrinsic_results()
  call restart_persistent_requests()
  call run_collectives()
  call access_window()
  call access_file()
  call MPI_Finalize()

contains

  function get_values(owner) result(values)
    integer, intent(in) :: owner
    integer :: values(6, 5, 4), i
    values = reshape([(1000 * owner + i, i = 1, 120)], shape(values))
  end function

  subroutine check_and_clear(name)
    character(len=*), intent(in) :: name
    if (any(received /= expected)) error stop name
    received = 0
    expected = 0
  end subroutine

  subroutine exchange_faces()
    integer :: count
    call MPI_Irecv(received(1, :, :), 20, MPI_INTEGER, previous, 0, MPI_COMM_WORLD, requests(1))
    call MPI_Isend(source(5, 5:1:-1, :), 20, MPI_INTEGER, next, 0, MPI_COMM_WORLD, requests(2))
    received(2, :, :) = 7
    call MPI_Wait(requests(1), status)
    call MPI_Wait(requests(2), MPI_STATUS_IGNORE)
    call MPI_Get_count(status, MPI_INTEGER, count)
    if (count /= 20) error stop 'count'
    expected(1, :, :) = origin(5, 5:1:-1, :)
    expected(2, :, :) = 7
    call check_and_clear('faces')
  end subroutine

  ! The count ends within any of the dimensions.
  subroutine exchange_prefixes()
    integer :: count, sent(24)
    do count = 0, 24
      call MPI_Sendrecv(source(2:5, 1:5:2, 4:1:-3), count, MPI_INTEGER, next, 0, &
                        received(1:6:2, 2:3, :), 24, MPI_INTEGER, previous, 0, MPI_COMM_WORLD, status)
      sent = reshape(origin(2:5, 1:5:2, 4:1:-3), [24])
      expected(1:6:2, 2:3, :) = reshape(sent(:count), [3, 2, 4], pad=[0])
      call check_and_clear('prefix')
    end do
  end subroutine

  ! A datatype describes the section as if it were contiguous.
  subroutine exchange_with_derived_types()
    type(MPI_Datatype) :: pairs, triple
    type(particle), target :: particles(4)
    integer, pointer :: ids(:)
    integer :: sent(20)
    call MPI_Type_vector(3, 2, 3, MPI_INTEGER, pairs)
    call MPI_Type_contiguous(3, MPI_INTEGER, triple)
    call MPI_Type_commit(pairs)
    call MPI_Type_commit(triple)
    call MPI_Irecv(received(2:3, :, 1:3:2), 4, triple, previous, 0, MPI_COMM_WORLD, requests(1))
    call MPI_Isend(source(3, :, :), 2, pairs, next, 0, MPI_COMM_WORLD, requests(2))
    call MPI_Type_free(pairs)
    call MPI_Type_free(triple)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE)
    sent = reshape(origin(3, :, :), [20])
    expected(2:3, :, 1:3:2) = reshape(sent([1, 2, 4, 5, 7, 8, 9, 10, 12, 13, 15, 16]), [2, 5, 2], pad=[0])
    call check_and_clear('derived types')

    particles = particle(rank, 1d0)
    ids => particles%id
    call MPI_Sendrecv_replace(ids, 4, MPI_INTEGER, next, 0, previous, 0, MPI_COMM_WORLD, status)
    if (any(particles%id /= previous) .or. any(particles%mass /= 1d0)) error stop 'components'
  end subroutine

  subroutine exchange_component_pointers()
    type(particle), allocatable, target :: on_heap(:)
    type(particle), save, target :: saved(4)
    type(particle), target :: local(4)
    allocate(on_heap(4))
    call exchange_ids(on_heap)
    call exchange_ids(saved)
    call exchange_ids(local)
  end subroutine

  subroutine exchange_ids(particles)
    type(particle), target :: particles(:)
    integer, pointer :: ids(:)
    particles = particle(rank, 1d0)
    ids => particles%id
    call exchange_pointer_target(ids)
    if (any(particles%id /= previous) .or. any(particles%mass /= 1d0)) error stop 'pointer to components'
  end subroutine

  ! gfortran passes a pointer to components without a temporary if it cannot see the pointer assignment.
  subroutine exchange_pointer_target(ids)
    integer, pointer :: ids(:)
    call MPI_Sendrecv_replace(ids, 4, MPI_INTEGER, next, 0, previous, 0, MPI_COMM_WORLD, status)
  end subroutine

  ! gfortran 16 leaves a member of the descriptor uninitialized when it assigns the result of `pack`.
  subroutine exchange_intrinsic_results()
    procedure(fill_stack), pointer :: fill
    procedure(exchange_packed_values), pointer :: exchange
    integer :: exponent
    fill => fill_stack
    exchange => exchange_packed_values
    do exponent = 3, 60, 19
      call fill(2_8**exponent)
      call exchange()
    end do
  end subroutine

  subroutine fill_stack(value)
    integer(8), intent(in) :: value
    integer(8), volatile :: words(1000)
    words = value
  end subroutine

  subroutine exchange_packed_values()
    type :: list
      integer, allocatable :: values(:)
    end type
    type(list) :: original, copy
    integer, allocatable :: values(:)
    values = pack(source, source /= 0)
    original%values = pack(source, source /= 0)
    copy = original
    call MPI_Sendrecv(values(1:6), 6, MPI_INTEGER, next, 0, received(:, 1, 1), 6, MPI_INTEGER, previous, 0, &
                      MPI_COMM_WORLD, status)
    expected(:, 1, 1) = origin(:, 1, 1)
    call check_and_clear('result of pack')
    call MPI_Sendrecv(copy%values, 120, MPI_INTEGER, next, 0, received, 120, MPI_INTEGER, previous, 0, &
                      MPI_COMM_WORLD, status)
    expected = origin
    call check_and_clear('copied result of pack')
  end subroutine

  subroutine restart_persistent_requests()
    integer :: step
    call MPI_Recv_init(received(:, 2, :), 24, MPI_INTEGER, previous, 0, MPI_COMM_WORLD, requests(1))
    call MPI_Send_init(source(:, 4, :), 24, MPI_INTEGER, next, 0, MPI_COMM_WORLD, requests(2))
    do step = 1, 2
      source = -source
      origin = -origin
      call MPI_Startall(2, requests)
      call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE)
      expected(:, 2, :) = origin(:, 4, :)
      call check_and_clear('persistent')
    end do
    call MPI_Request_free(requests(1))
    call MPI_Request_free(requests(2))
  end subroutine

  subroutine run_collectives()
    integer :: step, peer
    do step = 1, 20
      call MPI_Iallreduce(source(1, :, 2), received(3, 1:5, 4), 5, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, requests(1))
      call MPI_Igather(source(2, 1:2, 1), 2, MPI_INTEGER, received(6, :, :), 2, MPI_INTEGER, 1, MPI_COMM_WORLD, &
                       requests(2))
      received(6, 5, 4) = step ! in the section, but beyond what is gathered
      call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE)
      expected(3, 1:5, 4) = 3 * source(1, :, 2) + 3000 * (1 - rank)
      if (rank == 1) expected(6, :, :) = reshape([(1000 * peer + [2, 8], peer = 0, 2)], [5, 4], pad=[0])
      expected(6, 5, 4) = step
      call check_and_clear('non-blocking collectives')
    end do

    received(4, 1:3, 1) = rank
    call MPI_Allreduce(MPI_IN_PLACE, received(4, 1:3, 1), 3, MPI_INTEGER, MPI_MAX, MPI_COMM_WORLD)
    expected(4, 1:3, 1) = 2
    call MPI_Alltoall(source(1, 1:3, 1), 1, MPI_INTEGER, received(1, 1, 3:1:-1), 1, MPI_INTEGER, MPI_COMM_WORLD)
    expected(1, 1, 3:1:-1) = [0, 1000, 2000] + 1 + 6 * rank
    if (rank == 0) then
      call MPI_Bcast(source(:, 1, 1), 6, MPI_INTEGER, 0, MPI_COMM_WORLD)
    else
      call MPI_Bcast(received(5, 1:2, 2:4), 6, MPI_INTEGER, 0, MPI_COMM_WORLD)
      expected(5, 1:2, 2:4) = reshape([1, 2, 3, 4, 5, 6], [2, 3])
    end if
    call check_and_clear('blocking collectives')
  end subroutine

  subroutine access_window()
    integer, asynchronous :: exposed(4)
    type(MPI_Win) :: window
    exposed = 1
    call MPI_Win_create(exposed, 16_MPI_ADDRESS_KIND, 4, MPI_INFO_NULL, MPI_COMM_WORLD, window)
    call MPI_Win_fence(0, window)
    call MPI_Accumulate(source(2, 2, :), 4, MPI_INTEGER, next, 0_MPI_ADDRESS_KIND, 4, MPI_INTEGER, MPI_SUM, window)
    call MPI_Win_fence(0, window)
    call MPI_Get(received(3, 3, :), 4, MPI_INTEGER, next, 0_MPI_ADDRESS_KIND, 4, MPI_INTEGER, window)
    call MPI_Win_fence(0, window)
    call MPI_Win_free(window)
    expected(3, 3, :) = source(2, 2, :) + 1
    call check_and_clear('window')
  end subroutine

  subroutine access_file()
    type(MPI_File) :: file
    call MPI_File_open(MPI_COMM_WORLD, 'sections.dat', MPI_MODE_CREATE + MPI_MODE_RDWR + MPI_MODE_DELETE_ON_CLOSE, &
                       MPI_INFO_NULL, file)
    call MPI_File_write_at_all(file, 80_MPI_OFFSET_KIND * rank, source(6, :, :), 20, MPI_INTEGER, status)
    call MPI_File_iread_at(file, 80_MPI_OFFSET_KIND * rank, received(2, :, :), 20, MPI_INTEGER, requests(1))
    call MPI_Wait(requests(1), status)
    call MPI_File_close(file)
    expected(2, :, :) = source(6, :, :)
    call check_and_clear('file')
  end subroutine
end program
