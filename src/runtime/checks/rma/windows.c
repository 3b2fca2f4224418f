#include "runtime/checks/rma/windows.h"

#include "runtime/checks/operations/operations.h"
#include "runtime/state/heap_blocks.h"

#include <sys/queue.h>

struct transfer {
  struct operation* operation;
  stack_id stack;
};

struct tracked_window {
  LIST_ENTRY(tracked_window) link;
  struct window_group* group;
  const struct window_member* member; /* the rank's own */
  GHashTable* memory_operations;      /* by base address: the operations that reference application memory */
  struct epochs epochs;
  GHashTable* epoch_transfers; /* by target comm rank: a GArray of the transfers in a lock or MPI_Win_start epoch */
  GArray* fence_transfers;     /* the other transfers, which a fence must complete */
  bool is_fence_reported;      /* an epoch was reported as nested in that of `fence_transfers` */
  stack_id
      nested_fence_stack; /* of a fence inside an access epoch, or 0; it opens an epoch only if a transfer follows */
};

LIST_HEAD(window_list, tracked_window);

static struct windows {
  struct window_list* lists; /* by world rank */
  int rank_count;
} windows;

void windows_init(int rank_count)
{
  windows = (struct windows){g_new0(struct window_list, rank_count), rank_count};
}

static GArray* create_transfer_array(void)
{
  return g_array_new(FALSE, FALSE, sizeof(struct transfer));
}

/* Returns 0 unless MPI has allocated memory for this member. */
static uintptr_t get_allocated_memory(const struct tracked_window* window)
{
  bool is_allocated =
      window->group->flavor == MPI_WIN_FLAVOR_ALLOCATE || window->group->flavor == MPI_WIN_FLAVOR_SHARED;
  return is_allocated && window->member->byte_count != 0 ? (uintptr_t)window->member->base : 0;
}

struct tracked_window* tracked_window_new(struct call_context* context, const struct window* object)
{
  struct tracked_window* window = g_new(struct tracked_window, 1);
  *window = (struct tracked_window){.group = window_group_ref(object->group),
                                    window_get_own_member(object),
                                    g_hash_table_new(nullptr, nullptr),
                                    .epoch_transfers =
                                        g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_array_unref),
                                    create_transfer_array()};
  LIST_INSERT_HEAD(&windows.lists[context->rank->world_rank], window, link);
  uintptr_t start = get_allocated_memory(window);
  /* Each rank may access all segments of a shared window, so their size is recorded as unknown. */
  if (start != 0)
    *heap_blocks_add_block(start) = (struct heap_block){
        start, .size = window->group->flavor == MPI_WIN_FLAVOR_SHARED ? 0 : tracked_window_get_size(window),
        .stack = call_context_get_stack(context), .kind = KIND_WINDOW};
  return window;
}

uint64_t tracked_window_get_size(const struct tracked_window* window)
{
  return (uint64_t)window->member->byte_count;
}

/* Completes and releases `operation`. If `completion` is nullptr, its buffers are exempted instead. */
static void end_operation(struct operation* operation, struct call_context* completion)
{
  if (completion != nullptr)
    operation_complete(operation, completion);
  else
    operation_exempt_buffers(operation);
  operation_unref(operation);
}

void tracked_window_attach_memory(struct tracked_window* window, uintptr_t base, struct operation* operation)
{
  operation_unref(g_hash_table_lookup(window->memory_operations, (void*)base));
  g_hash_table_insert(window->memory_operations, (void*)base, operation);
}

void tracked_window_detach_memory(struct tracked_window* window, struct call_context* context, uintptr_t base)
{
  gpointer operation = nullptr;
  if (g_hash_table_steal_extended(window->memory_operations, (void*)base, nullptr, &operation))
    end_operation(operation, context);
}

/* An application that waits for each request may never flush. Sweeping only at power-of-two lengths amortizes the cost.
 */
static void remove_completed_transfers(GArray* transfers)
{
  constexpr guint MIN_SWEEP_LENGTH = 64;
  struct transfer* elements = (void*)transfers->data;
  if (transfers->len < MIN_SWEEP_LENGTH || (transfers->len & (transfers->len - 1)) != 0)
    return;
  guint pending_count = 0;
  for (guint i = 0; i < transfers->len; i++)
    pending_count += operation_has_pending_buffers(elements[i].operation);
  if (pending_count > transfers->len / 2)
    return;
  for (guint i = 0, retained_count = 0; i < transfers->len; i++) {
    if (operation_has_pending_buffers(elements[i].operation))
      elements[retained_count++] = elements[i];
    else
      operation_unref(elements[i].operation);
  }
  g_array_set_size(transfers, pending_count);
}

void tracked_window_add_transfer(struct tracked_window* window, struct call_context* context, int target_comm_rank,
                                 struct operation* operation)
{
  struct transfer transfer = {operation, call_context_get_stack(context)};
  if (!epochs_has_access_to_target(&window->epochs, target_comm_rank)) {
    g_array_append_val(window->fence_transfers, transfer);
    return;
  }
  if (window->nested_fence_stack != 0)
    epochs_report_nested(context, window->nested_fence_stack, epochs_find_access_epoch(&window->epochs));
  window->nested_fence_stack = 0;
  GArray* transfers = g_hash_table_lookup(window->epoch_transfers, GINT_TO_POINTER(target_comm_rank));
  if (transfers == nullptr)
    g_hash_table_insert(window->epoch_transfers, GINT_TO_POINTER(target_comm_rank),
                        transfers = create_transfer_array());
  remove_completed_transfers(transfers);
  g_array_append_val(transfers, transfer);
}

static gboolean end_transfers([[maybe_unused]] gpointer target_comm_rank, gpointer array, gpointer completion)
{
  GArray* transfers = array;
  for (guint i = 0; i < transfers->len; i++)
    end_operation(g_array_index(transfers, struct transfer, i).operation, completion);
  g_array_set_size(transfers, 0);
  return TRUE;
}

void tracked_window_flush(struct tracked_window* window, struct call_context* context, int target_comm_rank)
{
  GArray* transfers = g_hash_table_lookup(window->epoch_transfers, GINT_TO_POINTER(target_comm_rank));
  if (target_comm_rank == ALL_TARGETS)
    g_hash_table_foreach_remove(window->epoch_transfers, end_transfers, context);
  else if (transfers != nullptr)
    end_transfers(nullptr, transfers, context);
}

void tracked_window_check_epoch_nesting(struct tracked_window* window, struct call_context* context,
                                        enum epoch_type type, int target_comm_rank)
{
  stack_id enclosing_stack = epochs_find_conflicting(&window->epochs, type, target_comm_rank);
  if (enclosing_stack == 0 && type != EPOCH_POST && window->fence_transfers->len != 0 && !window->is_fence_reported) {
    enclosing_stack = g_array_index(window->fence_transfers, struct transfer, 0).stack;
    window->is_fence_reported = true;
  }
  if (enclosing_stack != 0)
    epochs_report_nested(context, call_context_get_stack(context), enclosing_stack);
}

void tracked_window_open_epoch(struct tracked_window* window, struct call_context* context, enum epoch_type type,
                               int target_comm_rank)
{
  epochs_add(&window->epochs, type, target_comm_rank, call_context_get_stack(context));
}

void tracked_window_close_epoch(struct tracked_window* window, struct call_context* context, enum epoch_type type,
                                int target_comm_rank)
{
  if (type != EPOCH_POST)
    tracked_window_flush(window, context, type == EPOCH_LOCK ? target_comm_rank : ALL_TARGETS);
  epochs_remove(&window->epochs, type, target_comm_rank);
  if (epochs_find_access_epoch(&window->epochs) == 0)
    window->nested_fence_stack = 0;
}

void tracked_window_record_fence(struct tracked_window* window, struct call_context* context)
{
  end_transfers(nullptr, window->fence_transfers, context);
  tracked_window_flush(window, context, ALL_TARGETS);
  window->is_fence_reported = false;
  window->nested_fence_stack = epochs_find_access_epoch(&window->epochs) != 0 ? call_context_get_stack(context) : 0;
}

/* Releases all transfers without completing them. */
static void discard_transfers(struct tracked_window* window)
{
  end_transfers(nullptr, window->fence_transfers, nullptr);
  tracked_window_flush(window, nullptr, ALL_TARGETS);
}

static void end_epochs(struct tracked_window* window, struct call_context* context)
{
  epochs_report_open(&window->epochs, context);
  for (guint i = 0; i < window->fence_transfers->len && !window->is_fence_reported; i++)
    epochs_report_unclosed(context, g_array_index(window->fence_transfers, struct transfer, i).stack,
                           "no fence closes this transfer", "call MPI_Win_fence after it");
  discard_transfers(window);
}

void windows_report_open_epochs(struct call_context* context)
{
  for (struct tracked_window* window = LIST_FIRST(&windows.lists[context->rank->world_rank]); window != nullptr;
       window = LIST_NEXT(window, link))
    end_epochs(window, context);
}

/* The group owns the memory, so one more reference to it defers the free. */
void tracked_window_check_free(struct tracked_window* window, struct call_context* context)
{
  end_epochs(window, context);
  struct address_range memory = window->group->shared_memory;
  if (window->group->flavor == MPI_WIN_FLAVOR_ALLOCATE)
    memory = (struct address_range){(int64_t)window->member->base,
                                    (int64_t)window->member->base + window->member->byte_count};
  struct deallocation deallocation = {(uintptr_t)memory.start,
                                      (size_t)(memory.end - memory.start),
                                      (function)window_group_unref,
                                      {(machine_word)window->group}};
  if (deallocation.size != 0 && operations_defer_free(context, &deallocation))
    window_group_ref(window->group);
}

static void end_memory_operation([[maybe_unused]] gpointer base, gpointer operation, gpointer completion)
{
  end_operation(operation, completion);
}

static void deallocate_window(struct tracked_window* window)
{
  window_group_unref(window->group);
  g_hash_table_unref(window->memory_operations);
  g_hash_table_unref(window->epoch_transfers);
  g_array_unref(window->fence_transfers);
  LIST_REMOVE(window, link);
  g_free(window);
}

void tracked_window_free(struct tracked_window* window, struct call_context* context)
{
  if (window == nullptr)
    return;
  end_epochs(window, context);
  g_hash_table_foreach(window->memory_operations, end_memory_operation, context);
  struct heap_block block;
  heap_blocks_remove_block(get_allocated_memory(window), &block);
  deallocate_window(window);
}

void windows_destroy(void)
{
  for (int world_rank = 0; world_rank < windows.rank_count; world_rank++) {
    for (struct tracked_window* window; (window = LIST_FIRST(&windows.lists[world_rank])) != nullptr;) {
      epochs_clear(&window->epochs);
      discard_transfers(window);
      g_hash_table_foreach(window->memory_operations, end_memory_operation, nullptr);
      deallocate_window(window);
    }
  }
  g_free(windows.lists);
  windows = (struct windows){};
}
