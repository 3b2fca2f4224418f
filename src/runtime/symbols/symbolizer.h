/* The state of this directory. Symbols are read lazily, and each result is memoized by object and offset, so that it
 * serves the copies of all ranks. The first query on an object opens its ELF file (binary.h), and the first query on a
 * compilation unit indexes its DWARF scopes (scopes.h). A trace is only a placeholder until a report needs it
 * (traces.h); it is then assembled from the frames of each return address (site_info.h). The checks also query local
 * variables, control flow and source text while the program runs. Those queries read on the auxiliary stack and under a
 * fault guard, since debug information may be corrupt. */
#ifndef SMPI_LEAKS_SYMBOLS_SYMBOLIZER_H
#define SMPI_LEAKS_SYMBOLS_SYMBOLIZER_H

#include "runtime/loader/objects.h"

extern struct symbolizer {
  GHashTable* site_infos;    /* struct site_info, by address key */
  GHashTable* system_frames; /* struct frame, by address key */
  GHashTable* traces;        /* struct trace, by stack_id */
  GArray* pending_stacks;    /* the stack_id of each trace that is not symbolized yet */
  GHashTable* languages;     /* enum source_language, by stack_id */

  GHashTable* variable_sites;       /* struct variable_site, by address key */
  GHashTable* variable_sites_by_pc; /* the same values, by return address in any rank's copy */
  GHashTable* function_variables;   /* a GArray of struct variable, by the address of the function's DIE */

  GHashTable* literals;      /* a GPtrArray of string literals, by interned source path */
  GHashTable* query_results; /* see symbolizer_run_query */
  bool has_registered_all_objects;

  /* A direct-mapped cache of the arguments for which control_flow_can_reach is true. It saves 5% of the instructions of
   * the fortran-ring benchmark. */
  struct pc_pair {
    uintptr_t from_pc;
    uintptr_t to_pc;
  } reachable_pair_cache[256];
} symbolizer;

void symbolizer_init(void);

/* Invalidates every trace, binary and variable that this directory has returned. */
void symbolizer_destroy(void);

/* The hash table key of the address at `offset` in `object`. */
static inline gpointer symbolizer_make_address_key(const struct object* object, uint64_t offset)
{
  return GSIZE_TO_POINTER((gsize)object->number << 32 | offset);
}

/* The arguments that determine the result of a query. Different kinds of query have subjects of different types. */
struct query_key {
  const void* subject;
  uint64_t first_address;
  uint64_t second_address;
};

/* Returns the memoized result for `key`. On the first call for `key`, that is the value of `evaluate(context)`, run on
 * the auxiliary stack, or `fallback` if it faults. */
bool symbolizer_run_query(struct query_key key, bool (*evaluate)(void* context), void* context, bool fallback);

#endif
