/* How MPI accesses a buffer, and the deallocation of memory that MPI may still reference. */
#ifndef SMPI_LEAKS_BUFFERS_BUFFER_ACCESS_H
#define SMPI_LEAKS_BUFFERS_BUFFER_ACCESS_H

#include "runtime/loader/hook.h"

enum buffer_access {
  BUFFER_IS_READ,
  BUFFER_IS_COMPARED, /* read, and may alias the result buffer of the same call */
  BUFFER_IS_WRITTEN,
  BUFFER_IS_ATTACHED,   /* MPI may write it at any time, but no message is delivered to it */
  BUFFER_IS_REFERENCED, /* not checked for accesses, but must stay allocated, as the counts of a non-blocking collective
                         */
  BUFFER_IS_WINDOW      /* as BUFFER_IS_REFERENCED, for the memory of a window */
};

/* A call of free, delete or munmap that may have to be deferred. */
struct deallocation {
  uintptr_t start;
  size_t size;
  function deallocate; /* nullptr if the memory is never to be freed */
  machine_word arguments[3];
};

#endif
