#include "runtime/checks/rma/epochs.h"

static const struct {
  const char* description;
  const char* fix;
} unclosed_messages[EPOCH_TYPE_COUNT] = {
    [EPOCH_LOCK] = {nullptr, "call MPI_Win_unlock on every path"},
    [EPOCH_LOCK_ALL] = {"the lock on all ranks is never released", "call MPI_Win_unlock_all on every path"},
    [EPOCH_START] = {"the access epoch is never completed", "call MPI_Win_complete on every path"},
    [EPOCH_POST] = {"the exposure epoch is never ended", "call MPI_Win_wait on every path"},
};

static stack_id find_lock(const struct epochs* epochs, int target_comm_rank)
{
  return epochs->locks == nullptr
             ? 0
             : GPOINTER_TO_UINT(g_hash_table_lookup(epochs->locks, GINT_TO_POINTER(target_comm_rank)));
}

static stack_id find_multi_target_epoch(const struct epochs* epochs)
{
  return epochs->stacks[EPOCH_LOCK_ALL] != 0 ? epochs->stacks[EPOCH_LOCK_ALL] : epochs->stacks[EPOCH_START];
}

stack_id epochs_find_access_epoch(const struct epochs* epochs)
{
  gpointer stack = GUINT_TO_POINTER(find_multi_target_epoch(epochs));
  GHashTableIter locks;
  if (stack == nullptr && epochs->locks != nullptr && g_hash_table_size(epochs->locks) != 0) {
    g_hash_table_iter_init(&locks, epochs->locks);
    g_hash_table_iter_next(&locks, nullptr, &stack);
  }
  return GPOINTER_TO_UINT(stack);
}

stack_id epochs_find_conflicting(const struct epochs* epochs, enum epoch_type type, int target_comm_rank)
{
  if (type == EPOCH_POST)
    return epochs->stacks[EPOCH_POST];
  if (type != EPOCH_LOCK)
    return epochs_find_access_epoch(epochs);
  return find_multi_target_epoch(epochs) != 0 ? find_multi_target_epoch(epochs) : find_lock(epochs, target_comm_rank);
}

bool epochs_has_access_to_target(const struct epochs* epochs, int target_comm_rank)
{
  return epochs_find_conflicting(epochs, EPOCH_LOCK, target_comm_rank) != 0;
}

void epochs_add(struct epochs* epochs, enum epoch_type type, int target_comm_rank, stack_id stack)
{
  if (type == EPOCH_LOCK && epochs->locks == nullptr)
    epochs->locks = g_hash_table_new(nullptr, nullptr);
  if (type == EPOCH_LOCK)
    g_hash_table_insert(epochs->locks, GINT_TO_POINTER(target_comm_rank), GUINT_TO_POINTER(stack));
  else
    epochs->stacks[type] = stack;
}

void epochs_remove(struct epochs* epochs, enum epoch_type type, int target_comm_rank)
{
  epochs->stacks[type] = 0;
  if (type == EPOCH_LOCK && epochs->locks != nullptr)
    g_hash_table_remove(epochs->locks, GINT_TO_POINTER(target_comm_rank));
}

void epochs_clear(struct epochs* epochs)
{
  g_clear_pointer(&epochs->locks, g_hash_table_unref);
  *epochs = (struct epochs){};
}

void epochs_report_unclosed(struct call_context* context, stack_id opening_stack, const char* description,
                            const char* fix)
{
  struct item item = call_context_create_described_item(context, description, fix);
  item.related[RELATION_STILL_OPEN] = traces_get(call_context_get_stack(context));
  run_state_add_finding(KIND_EPOCH, opening_stack, &item, 1);
}

void epochs_report_nested(const struct call_context* context, stack_id inner_stack, stack_id enclosing_stack)
{
  struct item item = call_context_create_described_item(context, "it is opened inside an epoch that excludes it",
                                                        "close the other epoch first");
  item.related[RELATION_ENCLOSING_EPOCH] = traces_get(enclosing_stack);
  run_state_add_and_print_finding(KIND_EPOCH, inner_stack, &item);
}

static void report_unreleased_lock(gpointer target_comm_rank, gpointer stack, gpointer context)
{
  g_autofree char* description =
      g_strdup_printf("the lock on rank %d is never released", GPOINTER_TO_INT(target_comm_rank));
  epochs_report_unclosed(context, GPOINTER_TO_UINT(stack), g_intern_string(description),
                         unclosed_messages[EPOCH_LOCK].fix);
}

void epochs_report_open(struct epochs* epochs, struct call_context* context)
{
  for (enum epoch_type type = 0; type < EPOCH_TYPE_COUNT; type++) {
    if (epochs->stacks[type] != 0)
      epochs_report_unclosed(context, epochs->stacks[type], unclosed_messages[type].description,
                             unclosed_messages[type].fix);
  }
  if (epochs->locks != nullptr)
    g_hash_table_foreach(epochs->locks, report_unreleased_lock, context);
  epochs_clear(epochs);
}
