/* Checks the loads and stores of watched code against the pending buffers.
 *
 * Instrumented code tests the shadow memory inline, and calls the module only if the access may overlap a pending
 * buffer. A call of a library function is translated into the loads and stores that the function performs. Each such
 * access is tested against the shadow memory again, is ignored if its rank is inside an MPI call, and is otherwise
 * passed to the access_check under the global lock. */
#ifndef SMPI_LEAKS_ACCESSES_H
#define SMPI_LEAKS_ACCESSES_H

#include "common/watch/watch_interface.h"
#include "runtime/state/bytes/interval_tree.h"
#include "runtime/state/call_context.h"

/* Runs under the global lock. The stack of `context` starts at the access. */
typedef void access_check(struct call_context* context, const struct interval* bytes, enum access_kind kind);

/* What performs an access: a function of library_calls.def, whose value is its row index, or an instruction. */
enum accessor : uint32_t {
#define BEFORE(symbol, ...) ACCESSOR_##symbol,
#define AFTER BEFORE
#include "common/watch/library_calls.def"
#undef BEFORE
#undef AFTER
  ACCESSOR_LOAD,
  ACCESSOR_STORE,
  ACCESSOR_COUNT,
  LIBRARY_FUNCTION_COUNT = ACCESSOR_LOAD
};

struct access_site {
  enum accessor accessor;
  const uintptr_t* frame; /* of the function that the application called */
};

struct access_state {
  access_check* check;
  stack_id roots[ACCESSOR_COUNT];                     /* 0 until first use */
  uintptr_t verified_callees[LIBRARY_FUNCTION_COUNT]; /* the last address that was found to be in a runtime library */
};

extern struct access_state access_state;

void accesses_init(access_check* check);

/* Resets the state, and unmaps the shadow memory. No watched code may run afterwards. */
void accesses_destroy(void);

/* Checks an access to the `size` bytes at `address`. Preserves errno. */
void accesses_check_range(struct access_site site, uintptr_t address, size_t size, enum access_kind kind);

/* Checks a load or store instruction of the application. */
access_handler accesses_check_instrumented;

#endif
