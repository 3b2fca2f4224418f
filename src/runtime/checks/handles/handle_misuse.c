#include "runtime/checks/handles/handle_misuse.h"

#include "runtime/checks/handles/quarantine.h"
#include "runtime/state/shared_statics.h"

#include <smpi/smpi.h>

static struct release* find_release(enum kind kind, struct handle_argument argument, slot_id freed_id)
{
  struct release* release = nullptr;
  if (freed_id != 0)
    release = quarantine_get_release(handle_table_get_slot(freed_id)->release_number);
  else if (argument.handle != 0 && argument.handle != (uintptr_t)MPI_DATATYPE_NULL)
    release = quarantine_find_by_handle(argument.handle);
  return release != nullptr && release->kind == kind ? release : nullptr;
}

/* A callback may receive a datatype or a communicator that the program freed while MPI still referenced it. */
static bool can_be_callback_argument(const struct call_context* context, enum kind finding_kind, enum kind kind)
{
  return context->activation.outer != nullptr && finding_kind == KIND_USE_AFTER_FREE &&
         (kind == KIND_DATATYPE || kind == KIND_COMMUNICATOR);
}

[[gnu::noinline]] bool handle_misuse_check_stale_handle(struct call_context* context, enum kind finding_kind,
                                                        enum kind kind, struct handle_argument argument,
                                                        slot_id freed_id)
{
  struct release* release = find_release(kind, argument, freed_id);
  if (release == nullptr)
    return false;
  if ((freed_id != 0 && can_be_callback_argument(context, finding_kind, kind)) ||
      shared_statics_try_exempt_stack(release->creation_stack))
    return false;

  struct item item = call_context_create_item(context);
  item.type = ITEM_MISUSE;
  item.misuse = (struct misuse_item){kind == KIND_KEYVAL ? 0 : argument.handle, kind};
  item.related[RELATION_CREATED] = traces_get(release->creation_stack);
  item.related[RELATION_RELEASED] = traces_get(release->release_stack);
  run_state_add_and_print_finding(finding_kind, call_context_get_stack(context), &item);
  return true;
}

[[gnu::noinline]] void handle_misuse_report_invalid_free(struct call_context* context, const char* description,
                                                         const char* fix, stack_id allocation_stack)
{
  struct item item = call_context_create_described_item(context, description, fix);
  item.related[RELATION_ALLOCATED] = traces_get(allocation_stack);
  run_state_add_and_print_finding(KIND_INVALID_FREE, call_context_get_stack(context), &item);
}

[[gnu::noinline]] void handle_misuse_report_predefined_free(struct call_context* context, enum kind kind)
{
  g_autofree char* description = g_strconcat("a predefined ", kinds[kind].singular, nullptr);
  handle_misuse_report_invalid_free(context, g_intern_string(description),
                                    "free only the handles that the program has created", 0);
}
