#include "runtime/checks/buffers/send_stores.h"

#include "runtime/symbols/source_language.h"

#include <string.h>

struct unconfirmed_store {
  stack_id stack;
  int64_t start;
  int64_t byte_count;
  char old_bytes[];
};

static bool has_byte(const struct buffer* buffer, int64_t address)
{
  struct interval byte;
  interval_set_range(&byte, (struct strided_range){address, 1, 0, 1});
  return byte_set_has_overlap(&buffer->interval.bytes, &byte.bytes);
}

[[gnu::noinline]] void send_stores_confirm(struct buffer* buffer)
{
  g_autofree struct unconfirmed_store* store = g_steal_pointer(&buffer->unconfirmed_store);
  for (int64_t i = 0; store != nullptr && buffer->first_store == 0 && i < store->byte_count; i++) {
    if (((const char*)store->start)[i] != store->old_bytes[i] && has_byte(buffer, store->start + i))
      buffer->first_store = store->stack;
  }
}

void send_stores_record(struct buffer* buffer, struct call_context* context, const struct interval* bytes,
                        bool may_be_copy_back)
{
  if (buffer->owner->lifetime_violation != nullptr) /* a buffer-freed takes precedence */
    return;
  send_stores_confirm(buffer);
  if (buffer->first_store != 0)
    return;
  if (!may_be_copy_back || source_language_get(call_context_get_stack(context)) == LANGUAGE_OTHER) {
    buffer->first_store = call_context_get_stack(context);
    return;
  }
  int64_t start = MAX(bytes->start, buffer->interval.start);
  int64_t byte_count = MIN(bytes->footprint.end, buffer->interval.footprint.end) - start;
  struct unconfirmed_store* store = g_malloc(sizeof *store + (size_t)byte_count);
  *store = (struct unconfirmed_store){call_context_get_stack(context), start, byte_count};
  memcpy(store->old_bytes, (const void*)start, (size_t)byte_count);
  buffer->unconfirmed_store = store;
}
