! A program that uses mpi_f08 creates two datatypes at start-up, and its cleanup frees only one.
! RANKS 4
! CONFIGURATIONS wrapper-plain wrapper-optimised
program main
  use mpi_f08
  implicit none
  type :: vertex
    sequence
    double precision :: position(3)
    integer :: id, owner
  end type vertex
  type(MPI_Datatype) :: vertex_type, edge_type
  type(vertex) :: sample
  integer :: rank, edge(2)

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call create_datatypes()
  sample = vertex([0d0, 0d0, 0d0], 0, 0)
  edge = 0
  if (rank == 0) then
    sample = vertex([1d0, 2d0, 3d0], 7, 5)
    edge = [7, 8]
  end if
  call MPI_Bcast(sample, 1, vertex_type, 0, MPI_COMM_WORLD)
  call MPI_Bcast(edge, 1, edge_type, 0, MPI_COMM_WORLD)
  call free_datatypes()
  call MPI_Finalize()
  if (sample%id /= 7 .or. sample%position(3) /= 3d0 .or. edge(2) /= 8) error stop 'sample or edge differs from rank 0'
contains
  subroutine create_datatypes()
    integer(kind=MPI_ADDRESS_KIND) :: offsets(2)
    call MPI_Get_address(sample%position, offsets(1))
    call MPI_Get_address(sample%id, offsets(2))
    offsets = [0_MPI_ADDRESS_KIND, MPI_Aint_diff(offsets(2), offsets(1))]
    call MPI_Type_create_struct(2, [3, 2], offsets, [MPI_DOUBLE_PRECISION, MPI_INTEGER], vertex_type) ! EXPECT datatype 4 0-3
    call MPI_Type_commit(vertex_type)
    call MPI_Type_contiguous(2, MPI_INTEGER, edge_type)
    call MPI_Type_commit(edge_type)
  end subroutine create_datatypes

  subroutine free_datatypes()
    call MPI_Type_free(edge_type)
  end subroutine free_datatypes
end program main
