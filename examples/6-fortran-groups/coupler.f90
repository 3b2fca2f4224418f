! A coupled climate model: even ranks run the ocean and odd ranks the air, each with a communicator of its own.
subroutine join_model(parity, model)
  use mpi
  implicit none
  integer, intent(in) :: parity
  integer, intent(out) :: model
  integer :: everyone, members, ranks, i, ierror

  call MPI_Comm_size(MPI_COMM_WORLD, ranks, ierror)
  call MPI_Comm_group(MPI_COMM_WORLD, everyone, ierror)
  call MPI_Group_incl(everyone, (ranks + 1 - parity) / 2, [(i, i = parity, ranks - 1, 2)], members, ierror)
  call MPI_Comm_create(MPI_COMM_WORLD, members, model, ierror)
end subroutine join_model

program coupler
  use mpi
  implicit none
  integer :: model, rank, cells, total, ierror

  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  call join_model(mod(rank, 2), model)
  cells = 1000 + rank
  call MPI_Reduce(cells, total, 1, MPI_INTEGER, MPI_SUM, 0, model, ierror)
  if (rank == 0) then
    print '(a, i0)', 'ocean cells: ', total
    flush (6)
  end if
  call MPI_Comm_free(model, ierror)
  call MPI_Finalize(ierror)
end program coupler
