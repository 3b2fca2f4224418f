! RANKS 2
! CONFIGURATIONS plain mmap linked wrapper-plain wrapper-optimised
! FLAGS -w -fallow-argument-mismatch
! Uses only what SMPI's own mpif.h has, so that each result is checked with its constants and with the module's.
program conversions
  implicit none
  include 'mpif.h'
  integer :: rank, error

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call check_null_handles()
  call check_indices()
  call check_strings()
  call check_addresses()
  call check_attributes()
  call check_constants()
  call MPI_Finalize(error)

contains

  subroutine check_null_handles()
    integer :: comm, group, empty, file
    call MPI_Comm_split(MPI_COMM_WORLD, merge(0, MPI_UNDEFINED, rank == 0), 0, comm, error)
    if (rank == 0) call MPI_Comm_free(comm, error)
    if (comm /= MPI_COMM_NULL) error stop 'communicator'
    call MPI_Comm_group(MPI_COMM_SELF, group, error)
    call MPI_Group_difference(group, group, empty, error)
    call MPI_Group_free(group, error)
    if (group /= MPI_GROUP_NULL .or. empty /= MPI_GROUP_EMPTY) error stop 'group'
    call MPI_File_open(MPI_COMM_WORLD, 'name.dat  ', MPI_MODE_CREATE + MPI_MODE_WRONLY, MPI_INFO_NULL, file, error)
    call MPI_File_close(file, error)
    if (file /= MPI_FILE_NULL) error stop 'file'
    if (rank == 0) call MPI_File_delete('name.dat', MPI_INFO_NULL, error)
    if (error /= MPI_SUCCESS) error stop 'file name'
  end subroutine

  ! There are more requests than the binding converts on its stack.
  subroutine check_indices()
    integer :: requests(100), indices(100), statuses(MPI_STATUS_SIZE, 100), values(2), index, count
    requests = MPI_REQUEST_NULL
    call MPI_Irecv(values(1), 1, MPI_INTEGER, 0, 1, MPI_COMM_SELF, requests(1), error)
    call MPI_Irecv(values(2), 1, MPI_INTEGER, 0, 2, MPI_COMM_SELF, requests(100), error)
    call MPI_Ssend(rank, 1, MPI_INTEGER, 0, 2, MPI_COMM_SELF, error)
    call MPI_Waitsome(100, requests, count, indices, statuses, error)
    if (count /= 1 .or. indices(1) /= 100 .or. statuses(MPI_TAG, 1) /= 2) error stop 'MPI_Waitsome'
    call MPI_Ssend(rank, 1, MPI_INTEGER, 0, 1, MPI_COMM_SELF, error)
    call MPI_Waitany(100, requests, index, MPI_STATUS_IGNORE, error)
    if (index /= 1 .or. any(requests /= MPI_REQUEST_NULL) .or. any(values /= rank)) error stop 'MPI_Waitany'
    call MPI_Waitany(100, requests, index, MPI_STATUS_IGNORE, error)
    if (index /= MPI_UNDEFINED) error stop 'no active request'
    call MPI_Wait(MPI_REQUEST_NULL, MPI_STATUS_IGNORE, error)
  end subroutine

  subroutine check_strings()
    character(len=12) :: text
    integer :: info, length
    logical :: is_found
    call MPI_Comm_set_name(MPI_COMM_WORLD, ' world  ', error)
    text = 'xxxxxxxxxxxx'
    call MPI_Comm_get_name(MPI_COMM_WORLD, text, length, error)
    if (text /= ' world' .or. length /= 6) error stop 'name'
    call MPI_Info_create(info, error)
    call MPI_Info_set(info, ' key ', '  a longer value ', error)
    text = 'xxxxxxxxxxxx'
    call MPI_Info_get(info, 'other', 12, text, is_found, error)
    if (is_found .or. text /= 'xxxxxxxxxxxx') error stop 'absent key'
    call MPI_Info_get(info, 'key', 100, text(:8), is_found, error)
    if (.not. is_found .or. text /= 'a longerxxxx') error stop 'truncated value'
    call MPI_Info_free(info, error)
  end subroutine

  ! The calls of MPI-1 have default integers where the later ones have addresses.
  subroutine check_addresses()
    integer :: datatype, extents(2), integers(3), types(3)
    integer(MPI_ADDRESS_KIND) :: addresses(2)
    call MPI_Type_struct(2, [1, 1], [-8, 8], [MPI_INTEGER, MPI_DOUBLE_PRECISION], datatype, error)
    extents = 7
    call MPI_Type_extent(datatype, extents(1), error)
    if (any(extents /= [24, 7])) error stop 'extent'
    types = 7
    call MPI_Type_get_contents(datatype, 3, 2, 3, integers, addresses, types, error)
    if (any(addresses /= [-8, 8]) .or. any(types /= [MPI_INTEGER, MPI_DOUBLE_PRECISION, 7])) error stop 'contents'
    call MPI_Type_free(datatype, error)
    if (datatype /= MPI_DATATYPE_NULL) error stop 'datatype'
  end subroutine

  subroutine check_attributes()
    integer(MPI_ADDRESS_KIND), parameter :: wide_value = 2_8**40 + 5
    integer(MPI_ADDRESS_KIND) :: value
    integer :: copied_key, dropped_key, comm, narrow_values(2)
    logical :: is_found
    call MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, copied_key, 0_8, error)
    call MPI_Keyval_create(MPI_NULL_COPY_FN, MPI_NULL_DELETE_FN, dropped_key, 0, error)
    call MPI_Comm_set_attr(MPI_COMM_WORLD, copied_key, wide_value, error)
    call MPI_Attr_put(MPI_COMM_WORLD, dropped_key, -3, error)
    call MPI_Comm_get_attr(MPI_COMM_WORLD, dropped_key, value, is_found, error)
    if (value /= -3) error stop 'sign extension'
    call MPI_Comm_dup(MPI_COMM_WORLD, comm, error)
    call MPI_Comm_get_attr(comm, copied_key, value, is_found, error)
    if (.not. is_found .or. value /= wide_value) error stop 'copied attribute'
    narrow_values = 7
    call MPI_Attr_get(comm, dropped_key, narrow_values(1), is_found, error)
    if (is_found .or. narrow_values(1) /= 7) error stop 'dropped attribute'
    call MPI_Attr_get(comm, copied_key, narrow_values(1), is_found, error)
    if (any(narrow_values /= [5, 7])) error stop 'truncated attribute'
    call MPI_Comm_free(comm, error)
    call MPI_Comm_free_keyval(copied_key, error)
    call MPI_Keyval_free(dropped_key, error)
  end subroutine

  subroutine check_constants()
    integer :: ring, topology, value, length
    logical :: is_found
    character(len=MPI_MAX_ERROR_STRING) :: text
    call MPI_Cart_create(MPI_COMM_WORLD, 1, [2], [.true.], .false., ring, error)
    call MPI_Topo_test(ring, topology, error)
    if (topology /= MPI_CART) error stop 'topology'
    value = rank + 1
    call MPI_Allreduce(MPI_IN_PLACE, value, 1, MPI_INTEGER, MPI_SUM, ring, error)
    if (value /= 3) error stop 'MPI_IN_PLACE'
    call MPI_Comm_set_errhandler(ring, MPI_ERRORS_RETURN, error)
    call MPI_Attr_get(ring, 123456, value, is_found, error)
    if (error /= MPI_ERR_KEYVAL) error stop 'error class'
    call MPI_Error_string(MPI_ERR_KEYVAL, text, length, error)
    if (index(text, 'MPI_ERR_KEYVAL') == 0) error stop 'error string'
    call MPI_Send(value, 1, 123456, 0, 0, ring, error)
    if (error /= MPI_ERR_TYPE) error stop 'unknown id'
    call MPI_Comm_free(ring, error)
  end subroutine
end program
