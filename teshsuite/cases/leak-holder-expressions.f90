! Fortran handles are found in allocatable arrays and components, and an equal real number holds none.
! RANKS 2
! SKIP shared-globals
module state
  implicit none
  type level
    integer :: width
    integer, allocatable :: infos(:)
  end type level
  type(level), allocatable :: levels(:)
  integer :: grid(0:2, 2)
  real :: same_bits
contains
  subroutine lose_handle()
    integer :: info, error_code
    call MPI_Info_create(info, error_code) ! EXPECT info 2 0-1 LOST
    same_bits = transfer(info, same_bits)
  end subroutine lose_handle
end module state

program main
  use mpi
  use state
  implicit none
  integer :: error_code
  integer, volatile :: own_info
  integer, allocatable :: infos(:)

  call MPI_Init(error_code)
  allocate(levels(3))
  allocate(levels(2)%infos(-1:1))
  levels(2)%infos = MPI_INFO_NULL
  call MPI_Info_create(levels(2)%infos(0), error_code) ! EXPECT info 2 0-1 HOLDER ^levels\(2\)%infos\(0\)$
  call MPI_Info_create(grid(1, 2), error_code) ! EXPECT info 2 0-1 HOLDER ^grid\(1,2\)$
  call MPI_Info_create(own_info, error_code) ! EXPECT info 2 0-1 HOLDER ^own_info$
  ! The optimizer keeps only the address of this array, in a register that has no debug information.
  allocate(infos(0:3))
  call MPI_Info_create(infos(2), error_code) ! EXPECT info 2 0-1 REACHABLE
  call lose_handle()
  call MPI_Finalize(error_code)
  if (infos(2) == MPI_INFO_NULL) error stop
end program main
