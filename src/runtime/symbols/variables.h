/* The local variables of a frame, from the debug information. Each function is read once, on first use. */
#ifndef SMPI_LEAKS_SYMBOLS_VARIABLES_H
#define SMPI_LEAKS_SYMBOLS_VARIABLES_H

#include "runtime/stacktrace/stack_walk.h"

#include <elfutils/libdw.h>

struct variable;

struct variable_storage {
  uintptr_t start;
  size_t size;
  struct variable* variable;
  bool may_be_inlined; /* `variable`, or another one at the address, belongs to an inlined function */
};

/* Finds the variable of `frame` that contains `address`. Variables with disjoint lifetimes may share memory; the one
 * with the highest end address is selected. */
bool variables_find_by_address(const struct live_frame* frame, uintptr_t address, struct variable_storage* storage);

/* The same among the variables that are declared and in scope at the pc of `frame`. */
bool variables_find_in_scope(const struct live_frame* frame, uintptr_t address, struct variable_storage* storage);

struct memory_extent {
  uintptr_t start;
  uintptr_t end;
};

/* Returns the largest extent that the object at `local`, a result of variables_find_in_scope, can have. It is that of
 * the variable unless a temporary, which has no debug information, may be using its stack slot. */
struct memory_extent variables_get_max_extent(const struct live_frame* frame, const struct variable_storage* local);

Dwarf_Die* variables_get_die(struct variable* variable);

/* Returns an interned string, or nullptr. */
const char* variables_get_name(struct variable* variable);

/* Whether `variable` belongs to a function that was inlined into that of its frame. */
bool variables_is_inlined(const struct variable* variable);
bool variables_has_same_function(const struct variable* first, const struct variable* second);

/* Whether the inlined function that declares `variable` has returned when its frame is at `pc`. */
bool variables_has_function_returned(struct variable* variable, uintptr_t pc);

/* Call after a library is unloaded, since another one may be loaded at its address. */
void variables_invalidate_addresses(void);

#endif
