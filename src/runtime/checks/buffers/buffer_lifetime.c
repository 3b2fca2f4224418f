#include "runtime/checks/buffers/buffer_lifetime.h"

#include "runtime/checks/buffers/delivery_filter.h"
#include "runtime/checks/buffers/pending_buffers.h"
#include "runtime/symbols/source_language.h"

struct deferred_free {
  struct deallocation deallocation;
  int reference_count; /* one for each buffer that it overlaps */
};

struct lifetime_violation {
  stack_id stack;
  struct item item;
  GSList* deferred_frees;
};

/* Returns nullptr if the default fix of a buffer-freed applies. */
static const char* get_fix(const struct buffer* buffer)
{
  if (buffer->access == BUFFER_IS_ATTACHED)
    return "call MPI_Buffer_detach before the attached buffer is freed";
  if (buffer->owner->request_free_stack != 0)
    return "MPI_Request_free does not complete the send: call MPI_Wait instead, or keep the buffer until a reply "
           "arrives";
  return nullptr;
}

void buffer_lifetime_record_violation(const struct call_context* context, const struct buffer* buffer, stack_id stack,
                                      const char* fix)
{
  struct buffer_list* list = buffer->owner;
  if (list->lifetime_violation != nullptr)
    return;
  struct lifetime_violation* violation = list->lifetime_violation = g_new(struct lifetime_violation, 1);
  *violation = (struct lifetime_violation){stack, pending_buffers_create_item(context, buffer)};
  violation->item.fix = fix != nullptr ? fix : get_fix(buffer);
  violation->item.related[RELATION_REQUEST_FREED] = traces_get(list->request_free_stack);
  if (stack != list->stack)
    violation->item.related[buffer->access == BUFFER_IS_WINDOW ? RELATION_WINDOW : RELATION_PENDING] =
        traces_get(list->stack);
}

/* Only compiler-generated code frees a buffer on the source line that passes it to MPI. */
static bool is_fortran_temporary(struct call_context* context, const struct buffer* buffer)
{
  return traces_has_same_source_location(call_context_get_stack(context), buffer->owner->stack) &&
         source_language_get(buffer->owner->stack) == LANGUAGE_FORTRAN;
}

struct free_query {
  struct call_context* context;
  const struct deallocation* deallocation;
  struct deferred_free* deferred_free; /* nullptr until an overlapping buffer is found */
};

static bool defer_free_for_buffer(struct interval* interval, void* user_data)
{
  struct free_query* query = user_data;
  const struct buffer* buffer = (const struct buffer*)interval;
  if (query->deferred_free == nullptr)
    query->deferred_free = g_memdup2(&(struct deferred_free){*query->deallocation}, sizeof(struct deferred_free));
  const char* fix = is_fortran_temporary(query->context, buffer)
                        ? "the compiler passes a temporary copy of this array section, and frees it when the call "
                          "returns: pass a contiguous array, or describe the section with a datatype"
                        : nullptr;
  buffer_lifetime_record_violation(query->context, buffer, call_context_get_stack(query->context), fix);
  struct lifetime_violation* violation = buffer->owner->lifetime_violation;
  violation->deferred_frees = g_slist_prepend(violation->deferred_frees, query->deferred_free);
  query->deferred_free->reference_count++;
  return false;
}

bool buffer_lifetime_defer_free(struct call_context* context, const struct deallocation* deallocation)
{
  if (deallocation->size == 0)
    return false;
  struct interval memory;
  interval_set_range(&memory, (struct strided_range){(int64_t)deallocation->start, (int64_t)deallocation->size, 0, 1});
  struct free_query query = {context, deallocation};
  struct interval_index* indexes = pending_buffers.ranks[context->rank->world_rank].indexes;
  for (struct interval_index* index = indexes; index < indexes + PENDING_CLASS_COUNT; index++)
    interval_index_visit(index, &memory, defer_free_for_buffer, &query);
  return query.deferred_free != nullptr;
}

static void unref_deferred_free(struct deferred_free* deferred_free, bool is_complete)
{
  struct deallocation* deallocation = &deferred_free->deallocation;
  if (!is_complete)
    deallocation->deallocate = nullptr;
  if (--deferred_free->reference_count != 0)
    return;
  if (deallocation->deallocate != nullptr)
    ((void (*)(machine_word, machine_word, machine_word))deallocation->deallocate)(
        deallocation->arguments[0], deallocation->arguments[1], deallocation->arguments[2]);
  g_free(deferred_free);
}

[[gnu::noinline]] void buffer_lifetime_flush_violation(struct buffer_list* list, bool should_report, bool is_complete)
{
  struct lifetime_violation* violation = g_steal_pointer(&list->lifetime_violation);
  if (should_report)
    run_state_add_finding(KIND_BUFFER_FREED, violation->stack, &violation->item, 1);
  delivery_filter_remove(list);
  for (const GSList* node = violation->deferred_frees; node != nullptr; node = node->next)
    unref_deferred_free(node->data, is_complete);
  g_slist_free(violation->deferred_frees);
  g_free(violation);
}
