! Fortran leaks one handle of each further kind.
! RANKS 4
program main
  use mpi
  implicit none
  integer :: rank, ierr
  integer :: group, op, info, handler, key, window, file, request, cell(1)
  integer(kind=MPI_ADDRESS_KIND) :: bytes, memory
  external :: do_nothing

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)

  bytes = 4
  call MPI_Comm_group(MPI_COMM_SELF, group, ierr) ! EXPECT group 4 0-3
  call MPI_Op_create(do_nothing, .true., op, ierr) ! EXPECT op 4 0-3
  call MPI_Info_create(info, ierr) ! EXPECT info 4 0-3
  call MPI_Comm_create_errhandler(do_nothing, handler, ierr) ! EXPECT errhandler 4 0-3
  call MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, key, bytes, ierr) ! EXPECT keyval 4 0-3
  call MPI_Win_create(cell, bytes, 4, info, MPI_COMM_WORLD, window, ierr) ! EXPECT window 4 0-3
  call MPI_File_open(MPI_COMM_WORLD, 'kept.dat'//char(0), MPI_MODE_CREATE + MPI_MODE_RDWR, info, file, ierr) ! EXPECT file 4 0-3
  call MPI_Recv_init(cell, 1, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, request, ierr) ! EXPECT request 4 0-3
  call MPI_Alloc_mem(bytes, info, memory, ierr) ! EXPECT memory 4 0-3

  call MPI_Finalize(ierr)
end program main

subroutine do_nothing()
end subroutine do_nothing
