/* The types of the stack capture interface. */
#ifndef SMPI_LEAKS_STACKTRACE_STACK_TYPES_H
#define SMPI_LEAKS_STACKTRACE_STACK_TYPES_H

#include "runtime/loader/objects.h"
#include "runtime/stacktrace/unwind.h"

/* An interned stack, with the call that it leads to. 0 means no stack. */
typedef uint32_t stack_id;

/* The load addresses of one rank's copies of the objects. It must be zero-initialized, and its owner frees `bases` with
 * g_free. */
struct address_space_view {
  uintptr_t* bases; /* by object index; 0 for an object that no stack of the rank has contained yet */
  uint32_t count;
  uint32_t generation;
};

/* A call from the application into the module that has not returned yet. */
struct activation {
  const uintptr_t* frame;         /* of the module's entry point */
  const struct activation* outer; /* the call that ran the callback which made this call, or nullptr */
};

/* A return address, independent of the rank. */
struct return_site {
  const struct object* object;
  uint32_t offset;
  bool follows_gap; /* the next inner frame does not belong to the application */
};

/* The symbol queries that limit the depth of a capture. They are made only for stacks that are not interned yet. */
struct frame_classifier {
  bool (*is_user_code)(struct return_site site);        /* exact; the first call reads debug information */
  bool (*is_runtime_template)(struct return_site site); /* uses only the name of the function */
};

#endif
