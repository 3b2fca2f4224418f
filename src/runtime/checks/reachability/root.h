/* A range of memory that the program can name, from which a scan starts. */
#ifndef SMPI_LEAKS_REACHABILITY_ROOT_H
#define SMPI_LEAKS_REACHABILITY_ROOT_H

#include "runtime/loader/objects.h"

#include <elfutils/libdw.h>

enum root_kind : uint8_t {
  ROOT_STATICS,       /* a writable segment of `object` */
  ROOT_THREAD_LOCALS, /* the thread-local block of `object` */
  ROOT_LOCAL,         /* `variable`, or one piece of it */
  ROOT_UNNAMED,       /* such as a frame without debug information */
  ROOT_SYSTEM         /* data of the C library, whose allocator points near the end of live blocks */
};

struct root {
  uintptr_t start;
  size_t size;
  uintptr_t origin; /* the address that offset 0 of `object` or `variable` would have */
  enum root_kind kind;
  bool is_partial; /* the memory around it does not belong to `variable` */
  const struct object* object;
  Dwarf_Die variable;
};

#endif
