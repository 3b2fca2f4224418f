C     The fixed-form part of mixed.f90, with buffers of two types.
      subroutine send_sum(comm)
      implicit none
      include 'mpif.h'
      integer comm, total, error
      double precision unused
      total = 42
      call MPI_ALLREDUCE(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM,
     &                   comm, error)
      call MPI_SEND(total, 1, MPI_INTEGER, 0, 7, comm, error)
      call MPI_SEND(unused, 0, MPI_REAL8, MPI_PROC_NULL, 0, comm, error)
      end
