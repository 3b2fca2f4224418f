/* The interface between the module and the runtime of a watched program. A program may run with a later version of the
 * module, so any change here requires a new version number in the name of the function. */
#ifndef SMPI_LEAKS_WATCH_WATCH_INTERFACE_H
#define SMPI_LEAKS_WATCH_WATCH_INTERFACE_H

#include "common/processor/processor.h"

enum access_kind {
  ACCESS_LOAD,
  ACCESS_STORE,
  ACCESS_OPTIMISED_LOAD, /* GCC may have widened it, to test several fields of a struct at once */
  ACCESS_ASSIGNMENT      /* a single store that has not executed yet, and that the compiler may have generated */
};

static inline bool access_is_store(enum access_kind kind)
{
  return kind == ACCESS_STORE || kind == ACCESS_ASSIGNMENT;
}

enum { SHADOW_SHIFT = 3 }; /* the assembler macros repeat this value */

/* An access can overlap a pending buffer only if the count at (address >> SHADOW_SHIFT & mask) is not 0. */
struct shadow_tables {
  uint8_t* load_counts;
  uint8_t* store_counts;
  uint32_t mask;
};

/* `frame` is the frame of the runtime function that the program called. */
typedef void access_handler(uintptr_t address, size_t size, enum access_kind kind, const uintptr_t* frame);

/* `row_index` is the index in library_calls.def. `callee` is 0 when the function has returned. */
typedef void library_call_handler(uint32_t row_index, uintptr_t callee, const struct call_registers* registers,
                                  const uintptr_t* frame);

struct watch_interface {
  struct shadow_tables shadow;
  access_handler* on_access;
  library_call_handler* on_library_call;
};

/* Each watched object calls this when it is loaded, possibly before the module is initialized. */
[[gnu::visibility("default")]] const struct watch_interface* smpi_leaks_watch_interface_1(void);

#endif
