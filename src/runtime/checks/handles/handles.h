/* Tracks each handle reference, from the call that returns the handle to the call that frees it.
 *
 * A reference is a slot of the handle table. A rank that obtains one object twice has two references. A release enters
 * the quarantine; the slot remains in state SLOT_FREED while the object has references, and after that the quarantine
 * defers freeing the object's memory. A handle argument without a usable slot is looked up among those releases, to
 * detect a use after free or a double free. The references that remain at the end are leaks. */
#ifndef SMPI_LEAKS_HANDLES_HANDLES_H
#define SMPI_LEAKS_HANDLES_HANDLES_H

#include "common/branch_hints.h"
#include "runtime/checks/handles/handle_table.h"
#include "runtime/state/call_context.h"

/* Initializes all components of the handle check, except their per-rank state. */
void handles_init(void);

/* Allocates the per-rank state, once the ranks are deployed. */
void handles_init_ranks(void);

/* Reverses both of the above. The operations and windows that slots refer to are left to their own components. */
void handles_destroy(void);

/* Registers a predefined handle, which has no slot yet. */
void handles_register_default(enum kind kind, uintptr_t handle);
void handles_remove_default(uintptr_t handle);

/* Adds a reference to the handle that a call returned in `argument`. Returns its slot, or 0 if the handle is null or
 * predefined. */
slot_id handles_acquire_reference(struct call_context* context, enum kind kind, struct handle_argument argument);

/* Records the call of `context` as the last use of `id`. Returns `id`. */
static inline slot_id handles_record_use(struct call_context* context, slot_id id)
{
  if (handle_table_get_slot(id)->state == SLOT_OWNED)
    handle_table_get_slot(id)->last_use_stack = call_context_get_caller(context);
  return id;
}

slot_id handles_check_use_slow_path(struct call_context* context, enum kind kind,
                                    const struct handle_argument* argument);

/* Returns the slot of the input handle `argument`. Returns 0 if the handle is unknown or freed, and reports the latter.
 */
static inline slot_id handles_check_use(struct call_context* context, enum kind kind, struct handle_argument argument)
{
  slot_id id = handle_table_find_slot(argument.handle);
  const struct slot* slot = handle_table_get_slot(id);
  if (LIKELY(slot_is_usable(slot) && slot->shared_key_count == 0 && slot->kind == kind))
    return handles_record_use(context, id);
  /* Passing the address of a copy lets `argument` stay in registers. */
  struct handle_argument copy = {argument.handle, argument.variable};
  return handles_check_use_slow_path(context, kind, &copy);
}

/* Sets `*reference` to the slot that freeing `argument` releases, or to 0. Returns false after reporting a double free
 * or the free of a predefined handle; that call must be skipped. */
bool handles_check_free(struct call_context* context, enum kind kind, struct handle_argument argument,
                        slot_id* reference);

/* Whether `id`, which was looked up when the call of `context` began, is still the same reference. Callbacks and other
 * ranks may have run since. */
static inline bool handles_is_reference_live(const struct call_context* context, slot_id id)
{
  return slot_is_releasable(handle_table_get_slot(id)) && handle_table_get_slot(id)->serial <= context->serial;
}

/* Returns the operation of the request `id` if that reference is live, and nullptr otherwise. */
static inline struct operation* handles_get_operation(const struct call_context* context, slot_id id)
{
  return handles_is_reference_live(context, id) ? slot_get_operation(handle_table_get_slot(id)) : nullptr;
}

/* Releases the reference `id` with its operation or window, and adds the release to the quarantine. `variable`
 * is the address through which the handle was freed, or nullptr. */
void handles_release_reference(struct call_context* context, enum kind kind, slot_id id, const void* variable);

/* Records that the object at `address` is destroyed. Returns true if that is the object of a handle; the caller
 * must then not free its memory. */
bool handles_quarantine_object(uintptr_t address);

/* Exempts the block `id` of MPI_Alloc_mem from the leak check. The program may still release it. */
void handles_exempt_memory(slot_id id);

#endif
