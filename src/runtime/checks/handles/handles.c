#include "runtime/checks/handles/handles.h"

#include "common/branch_hints.h"
#include "common/errors.h"
#include "runtime/checks/handles/handle_counts.h"
#include "runtime/checks/handles/handle_leaks.h"
#include "runtime/checks/handles/handle_misuse.h"
#include "runtime/checks/handles/handle_overwrites.h"
#include "runtime/checks/handles/predefined_handles.h"
#include "runtime/checks/handles/quarantine.h"
#include "runtime/checks/handles/release_statistics.h"
#include "runtime/checks/rma/windows.h"
#include "runtime/objects/object.h"
#include "runtime/simgrid/sim.h"
#include "runtime/simgrid/sim_settings.h"
#include "runtime/state/global_lock.h"
#include "runtime/state/shared_statics.h"

#include <smpi/smpi.h>

/* Adds a slot, which replaces `replaced_id` unless that is 0. */
static slot_id insert_slot(enum kind kind, struct slot_identity identity, slot_id replaced_id)
{
  slot_id id = replaced_id != 0 ? lookup_replace_slot(&handle_table.lookup, replaced_id, identity)
                                : lookup_add_slot(&handle_table.lookup, identity);
  if (UNLIKELY(id == 0))
    abort_out_of_memory();
  handle_table_get_slot(id)->kind = kind;
  return id;
}

void handles_register_default(enum kind kind, uintptr_t handle)
{
  insert_slot(kind, (struct slot_identity){handle, .state = SLOT_DEFAULT}, 0);
}

void handles_remove_default(uintptr_t handle)
{
  lookup_remove_slot(&handle_table.lookup, handle_table_find_slot(handle));
}

[[gnu::flatten]] static void remove_freed_slot(const struct release* release, uint64_t release_number)
{
  const struct slot* slot = handle_table_get_slot(release->slot);
  if (slot->state == SLOT_FREED && slot->release_number == release_number)
    lookup_remove_slot(&handle_table.lookup, release->slot);
}

static bool defer_object_free(struct mpi_object* object)
{
  if (!ranks.are_tracked)
    return false;
  bool needs_lock = !global_lock_is_held;
  if (needs_lock)
    global_lock_acquire();
  bool is_quarantined = handles_quarantine_object((uintptr_t)object);
  if (needs_lock)
    global_lock_release();
  return is_quarantined;
}

void handles_init(void)
{
  object_hooks.defer_free = defer_object_free;
  handle_table_init();
  quarantine_init(remove_freed_slot);
  handle_overwrites_init();
  release_statistics_init();
  predefined_handles_visit_all(handles_register_default);
}

void handles_init_ranks(void)
{
  handle_counts_init();
  if (ranks.capacity != 0 && MPI_COMM_WORLD != MPI_COMM_NULL)
    handles_register_default(KIND_COMMUNICATOR, (uintptr_t)MPI_COMM_WORLD);
}

void handles_destroy(void)
{
  handle_counts_destroy();
  handle_leaks_destroy();
  release_statistics_destroy();
  handle_overwrites_destroy();
  quarantine_destroy();
  handle_table_destroy();
}

static struct slot_identity make_identity(const struct call_context* context, struct handle_argument argument,
                                          enum slot_state state)
{
  return (struct slot_identity){argument.handle, (uint32_t)context->rank->world_rank,
                                (uint32_t)(uintptr_t)argument.variable, state};
}

slot_id handles_acquire_reference(struct call_context* context, enum kind kind, struct handle_argument argument)
{
  slot_id newest = handle_table_find_slot(argument.handle);
  if (UNLIKELY(argument.handle == 0 || (newest != 0 && handle_table_get_slot(newest)->state == SLOT_DEFAULT)))
    return 0;
  struct rank* rank = context->rank;
  stack_id stack = call_context_get_stack(context);
  float time = (float)sim_get_clock();
  enum slot_state owned_state = UNLIKELY(rank->disable_depth > 0) ? SLOT_DISABLED : SLOT_OWNED;
  slot_id id = insert_slot(kind, make_identity(context, argument, owned_state),
                           newest != 0 && handle_table_get_slot(newest)->state == SLOT_FREED ? newest : 0);
  struct slot* slot = handle_table_get_slot(id);
  slot->serial = ++this_run.serial;
  slot->stack = stack;
  slot->time = time;
  handle_overwrites_record_creation(context, id, argument.variable);
  handle_counts_increment(rank->world_rank, kind);
  shared_statics_record_creation(stack, argument.variable);
  return id;
}

static slot_id find_unfreed_slot(slot_id id)
{
  while (id != 0 && handle_table_get_slot(id)->state == SLOT_FREED)
    id = lookup_get_older_slot(&handle_table.lookup, id);
  return id;
}

static slot_id find_own_slot(const struct call_context* context, enum slot_key key, struct handle_argument argument,
                             enum slot_state state, slot_id object_slot)
{
  return lookup_find_slot_by_key(&handle_table.lookup, object_slot, key, make_identity(context, argument, state));
}

/* Selects, among several slots of one object, the one that `argument` denotes. In order of precedence: the calling
 * rank's reference in the same variable, its newest reference, its freed slot, and another rank's reference. */
[[gnu::noinline]] static slot_id select_slot(const struct call_context* context, struct handle_argument argument,
                                             slot_id newest)
{
  for (enum slot_key key = BY_VARIABLE; key >= BY_STATE; key--) {
    slot_id own_id = find_own_slot(context, key, argument, SLOT_OWNED, newest);
    if (own_id != 0)
      return own_id;
  }
  /* Without privatization the ranks share their variables. */
  bool can_use_other_ranks_slots = sim_settings.privatization == PRIVATIZATION_NONE;
  slot_id freed = find_own_slot(context, BY_STATE, argument, SLOT_FREED, newest);
  slot_id other_rank_id = freed == 0 || can_use_other_ranks_slots ? find_unfreed_slot(newest) : 0;
  if (other_rank_id != 0)
    return other_rank_id;
  return freed != 0 ? freed : newest;
}

static bool is_only_slot_of_owner(const struct slot* slot)
{
  return slot->shared_key_count <= BY_OWNER;
}

static slot_id find_argument_slot(const struct call_context* context, enum kind kind, struct handle_argument argument)
{
  slot_id id = handle_table_find_slot(argument.handle);
  if (handle_table_get_slot(id)->shared_key_count != 0) {
    slot_id own_id = find_own_slot(context, BY_OWNER, argument, SLOT_OWNED, id);
    bool is_unambiguous =
        is_only_slot_of_owner(handle_table_get_slot(own_id)) && slot_is_releasable(handle_table_get_slot(own_id));
    id = is_unambiguous ? own_id : select_slot(context, argument, id);
  }
  return handle_table_get_slot(id)->kind == kind ? id : 0;
}

[[gnu::noinline]] slot_id handles_check_use_slow_path(struct call_context* context, enum kind kind,
                                                      const struct handle_argument* argument)
{
  slot_id id = find_argument_slot(context, kind, *argument);
  if (slot_is_usable(handle_table_get_slot(id)))
    return handles_record_use(context, id);
  handle_misuse_check_stale_handle(context, KIND_USE_AFTER_FREE, kind, *argument, id);
  return 0;
}

bool handles_check_free(struct call_context* context, enum kind kind, struct handle_argument argument,
                        slot_id* reference)
{
  slot_id id = find_argument_slot(context, kind, argument);
  *reference = slot_is_releasable(handle_table_get_slot(id)) ? id : 0;
  if (LIKELY(*reference != 0))
    return true;
  /* MPI calls may return the predefined handles of these kinds, and the program may then release them. */
  bool is_releasable_kind = kind == KIND_GROUP || kind == KIND_ERRHANDLER || kind == KIND_MATCHED_MESSAGE;
  if (handle_table_get_slot(id)->state == SLOT_DEFAULT && !is_releasable_kind) {
    handle_misuse_report_predefined_free(context, kind);
    return false;
  }
  return slot_is_usable(handle_table_get_slot(id)) ||
         !handle_misuse_check_stale_handle(context, KIND_DOUBLE_FREE, kind, argument, id);
}

static void destroy_reference(slot_id id, enum kind kind)
{
  const struct slot* slot = handle_table_get_slot(id);
  assert(slot_is_releasable(slot) && slot->kind == kind);
  if (LIKELY(slot_is_counted(slot)))
    handle_counts_decrement((int)slot->owner, kind);
  if (kind == KIND_REQUEST || kind == KIND_MATCHED_MESSAGE)
    operation_unref(slot_get_operation(slot));
  handle_table_set_name(id, nullptr);
}

void handles_exempt_memory(slot_id id)
{
  destroy_reference(id, KIND_MEMORY);
  struct slot slot = *handle_table_get_slot(id);
  slot.state = SLOT_EXEMPT;
  *handle_table_get_slot(insert_slot(KIND_MEMORY, slot_get_identity(&slot), id)) = slot;
}

void handles_release_reference(struct call_context* context, enum kind kind, slot_id id, const void* variable)
{
  stack_id stack = call_context_get_stack(context);
  const struct slot* slot = handle_table_get_slot(id);
  shared_statics_record_release(slot->stack, slot->owner, slot->handle, variable);
  if (UNLIKELY(context->rank->finalized))
    handle_leaks_record_late_release(id, stack);
  else
    release_statistics_record_release(slot->stack, stack);
  if (kind == KIND_WINDOW)
    tracked_window_free(slot_get_window(slot), context);
  destroy_reference(id, kind);
  uint64_t release_number = quarantine_allocate_release();
  struct release* release = quarantine_get_release(release_number);
  *release = (struct release){slot->handle, slot->stack, stack, id, kind, OBJECT_MEMORY_IN_USE};
  bool is_only_slot = lookup_is_only_slot(&handle_table.lookup, id);
  if (kind == KIND_KEYVAL && is_only_slot) { /* a keyval's handle is no address, and is never reused */
    release->memory_state = OBJECT_MEMORY_DISOWNED;
    release->slot = 0;
  } else if (!slot->is_destroyed && is_only_slot) {
    lookup_mark_freed(&handle_table.lookup, id, release_number);
    return;
  } else if (is_only_slot) {
    quarantine_defer_free(release);
  }
  lookup_remove_slot(&handle_table.lookup, id);
}

bool handles_quarantine_object(uintptr_t address)
{
  struct release* newest_release = nullptr;
  bool is_referenced = false;
  for (slot_id id = handle_table_find_slot(address), older = 0; id != 0; id = older) {
    older = lookup_get_older_slot(&handle_table.lookup, id);
    struct slot* slot = handle_table_get_slot(id);
    if (slot->state == SLOT_FREED) {
      newest_release = newest_release != nullptr ? newest_release : quarantine_get_release(slot->release_number);
      lookup_remove_slot(&handle_table.lookup, id);
    } else {
      slot->is_destroyed = is_referenced = true; /* the call that releases it has not returned yet */
    }
  }
  if (newest_release != nullptr && !is_referenced)
    quarantine_defer_free(newest_release);
  return is_referenced || newest_release != nullptr;
}
