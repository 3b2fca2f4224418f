#include "runtime/state/block_templates.h"

static constexpr uint64_t MAX_BLOCK_SIZE = 512;

static guint hash_template(gconstpointer key)
{
  const struct heap_block* block = key;
  return (guint)(block->return_address + block->size * 7) + (block->stack + block->owner * 61) * 31;
}

static gboolean is_same_template(gconstpointer first_key, gconstpointer second_key)
{
  const struct heap_block* first = first_key;
  const struct heap_block* second = second_key;
  return first->return_address == second->return_address && first->size == second->size &&
         first->stack == second->stack && first->owner == second->owner && first->kind == second->kind;
}

void block_templates_init(struct block_templates* templates)
{
  templates->count = 0;
  templates->index = g_hash_table_new(hash_template, is_same_template);
}

void block_templates_destroy(struct block_templates* templates)
{
  g_clear_pointer(&templates->index, g_hash_table_unref);
}

uint16_t block_templates_intern_block(struct block_templates* templates, const struct heap_block* block)
{
  if (block->is_leak_checked || block->tail != nullptr || block->size > MAX_BLOCK_SIZE)
    return 0;
  struct heap_block* record = g_hash_table_lookup(templates->index, block);
  if (record == nullptr && templates->count < UINT16_MAX) {
    record = &templates->records[++templates->count];
    *record = *block;
    record->start = 0;
    g_hash_table_add(templates->index, record);
  }
  return record == nullptr ? 0 : (uint16_t)(record - templates->records);
}

struct heap_block block_templates_instantiate_block(const struct block_templates* templates, uint16_t id,
                                                    uintptr_t start)
{
  struct heap_block block = templates->records[id];
  block.start = start;
  return block;
}
