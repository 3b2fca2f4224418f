#include "runtime/fortran/legacy_constants.h"

#include "runtime/intercept/module_header.h"

/* SMPI's mpif.h has MPI_ERR_UNKNOWN after MPI_ERR_SPAWN, and not before MPI_ERR_KEYVAL. */
[[gnu::noinline]] static int rotate_error(int error_code, int distance, const uintptr_t* frame)
{
  enum { ROTATED_COUNT = MPI_ERR_SPAWN - MPI_ERR_UNKNOWN + 1 };
  if (error_code < MPI_ERR_UNKNOWN || error_code > MPI_ERR_SPAWN ||
      module_header_is_used_at_frame(frame, BINDING_FORTRAN))
    return error_code;
  return MPI_ERR_UNKNOWN + (error_code - MPI_ERR_UNKNOWN + ROTATED_COUNT + distance) % ROTATED_COUNT;
}

int legacy_constants_convert_error(int error_code, const uintptr_t* frame)
{
  return rotate_error(error_code, -1, frame);
}

int legacy_constants_read_error(int error_code, const uintptr_t* frame)
{
  return rotate_error(error_code, 1, frame);
}

/* It counts the topologies from 0. */
[[gnu::noinline]] int legacy_constants_convert_topology(int topology, const uintptr_t* frame)
{
  return topology != MPI_UNDEFINED && !module_header_is_used_at_frame(frame, BINDING_FORTRAN) ? topology - MPI_GRAPH
                                                                                              : topology;
}
