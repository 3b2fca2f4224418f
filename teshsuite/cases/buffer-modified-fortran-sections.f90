! The copy-back of a row counts as a store into a pending column only if it changes that column.
! RANKS 1
! WATCHED
subroutine add_to_element(row, index, increment)
  implicit none
  integer :: row(8), index, increment
  row(index) = row(index) + increment
end subroutine

subroutine rename_last(row)
  implicit none
  character(24) :: row(8)
  row(8) = 'last'
end subroutine

program main
  use mpi
  implicit none
  integer :: error, request, grid(8, 8), column(8), status(MPI_STATUS_SIZE)
  character(24) :: names(8, 8), received_names(8)
  call MPI_Init(error)
  grid = 0
  names = 'name'

  call MPI_Isend(grid(:, 1), 8, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, request, error)
  call add_to_element(grid(1, :), 2, 1)
  call finish_send()

  call MPI_Isend(names(:, 1), 8 * 24, MPI_BYTE, 0, 0, MPI_COMM_WORLD, request, error)
  call rename_last(names(1, :))
  call MPI_Recv(received_names, 8 * 24, MPI_BYTE, 0, 0, MPI_COMM_WORLD, status, error)
  call MPI_Wait(request, MPI_STATUS_IGNORE, error)

  call MPI_Isend(grid(:, 1), 8, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, request, error) ! EXPECT buffer-modified 1 0
  call add_to_element(grid(1, :), 2, 1)
  call add_to_element(grid(1, :), 1, 1) ! RELATED
  call add_to_element(grid(1, :), 1, -1)
  call finish_send()

  call MPI_Isend(grid(:, 1), 8, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, request, error) ! EXPECT buffer-modified 1 0
  grid(3, 1) = 5 ! RELATED
  call MPI_Barrier(MPI_COMM_WORLD, error)
  grid(3, 1) = 0
  call finish_send()

  call MPI_Isend(grid(:, 1), 8, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, request, error) ! EXPECT buffer-modified 1 0
  grid(8, 1) = 5 ! RELATED
  call finish_send()
  call MPI_Finalize(error)
contains
  subroutine finish_send()
    call MPI_Recv(column, 8, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, status, error)
    call MPI_Wait(request, MPI_STATUS_IGNORE, error)
  end subroutine
end program
