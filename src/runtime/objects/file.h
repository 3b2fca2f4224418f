/* The part of an open file that the checks read. conformance/io/file.h has the rest. */
#ifndef SMPI_LEAKS_OBJECTS_FILE_H
#define SMPI_LEAKS_OBJECTS_FILE_H

#include "runtime/objects/object.h"

struct file_object {
  struct mpi_object object;
  struct request* split_request; /* of the split collective that is begun and not ended, or nullptr */
};

#endif
