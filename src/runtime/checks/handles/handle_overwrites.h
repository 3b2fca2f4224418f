/* Detects that a call stores a new handle in the variable of a handle that is still owned.
 *
 * A fixed-size table maps each variable's address to the newest reference stored there. A match of addresses is
 * confirmed with the debug information, once for each pair of stacks, since different variables may use one address in
 * turn. */
#ifndef SMPI_LEAKS_HANDLES_HANDLE_OVERWRITES_H
#define SMPI_LEAKS_HANDLES_HANDLE_OVERWRITES_H

#include "runtime/state/call_context.h"

void handle_overwrites_init(void);
void handle_overwrites_destroy(void);

/* `id` is the reference that the call of `context` has just created. `variable` is its address, or nullptr. */
void handle_overwrites_record_creation(struct call_context* context, slot_id id, const void* variable);

#endif
