/* The part of a request that the checks read. */
#ifndef SMPI_LEAKS_OBJECTS_REQUEST_HEADER_H
#define SMPI_LEAKS_OBJECTS_REQUEST_HEADER_H

#include "runtime/objects/object.h"

enum request_state : uint8_t { REQUEST_INACTIVE, REQUEST_PENDING, REQUEST_COMPLETE };

struct request_header {
  struct mpi_object object;
  enum request_state state;
  bool is_cancelled; /* MPI_Cancel has succeeded since the request was started */
};

#endif
