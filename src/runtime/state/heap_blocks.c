#include "runtime/state/heap_blocks.h"

#include "runtime/state/ranks.h"

#include <string.h>

struct heap_blocks heap_blocks;

void heap_blocks_init(void)
{
  block_table_init(&heap_blocks.old_blocks);
  block_templates_init(&heap_blocks.templates);
}

void heap_blocks_destroy(void)
{
  for (; heap_blocks.young_mask != 0; heap_blocks.young_mask &= heap_blocks.young_mask - 1)
    heap_block_destroy(&heap_blocks.young_blocks[__builtin_ctzll(heap_blocks.young_mask)]);
  heap_blocks.has_folded_blocks = false;
  block_table_destroy(&heap_blocks.old_blocks);
  address_set_destroy(&heap_blocks.old_starts);
  block_templates_destroy(&heap_blocks.templates);
}

[[gnu::noinline, gnu::flatten]] void heap_blocks_insert_old_block(const struct heap_block* block)
{
  /* A free that was not intercepted leaves a stale record at the same address. */
  struct heap_block stale;
  if (UNLIKELY(heap_blocks_remove_old_block(block->start, &stale)))
    heap_block_destroy(&stale);
  uint16_t template_id =
      block->start % ADDRESS_TAG_ALIGNMENT == 0 ? block_templates_intern_block(&heap_blocks.templates, block) : 0;
  address_set_insert_address(&heap_blocks.old_starts, block->start, template_id);
  if (template_id == 0)
    block_table_insert_block(&heap_blocks.old_blocks, block);
}

bool heap_blocks_remove_old_block(uintptr_t start, struct heap_block* block)
{
  uint16_t template_id = 0;
  if (!address_set_remove_address(&heap_blocks.old_starts, start, &template_id))
    return false;
  if (template_id == 0)
    return block_table_remove_block(&heap_blocks.old_blocks, start, block);
  *block = block_templates_instantiate_block(&heap_blocks.templates, template_id, start);
  return true;
}

[[gnu::noinline]] static void promote_young_blocks(void)
{
  for (; heap_blocks.young_mask != 0; heap_blocks.young_mask &= heap_blocks.young_mask - 1)
    heap_blocks_insert_old_block(&heap_blocks.young_blocks[__builtin_ctzll(heap_blocks.young_mask)]);
}

/* Returns the old block with the greatest start address that is at most `address`, or nullptr. A block that shared a
 * template gets its own record, since MPI calls are likely to look it up again. */
[[gnu::noinline]] static struct heap_block* find_floor_block(uintptr_t address)
{
  uintptr_t start = address_set_find_floor(&heap_blocks.old_starts, address);
  uint16_t template_id = start == 0 ? 0 : address_set_get_tag(&heap_blocks.old_starts, start);
  if (template_id == 0)
    return block_table_find_block(&heap_blocks.old_blocks, start);
  struct heap_block block = block_templates_instantiate_block(&heap_blocks.templates, template_id, start);
  address_set_insert_address(&heap_blocks.old_starts, start, 0);
  return block_table_insert_block(&heap_blocks.old_blocks, &block);
}

struct heap_block* heap_blocks_find_containing(uintptr_t address)
{
  if (heap_blocks.young_mask != 0)
    promote_young_blocks();
  struct heap_block* block = block_table_find_block(&heap_blocks.old_blocks, address);
  if (block == nullptr)
    block = find_floor_block(address);
  return block != nullptr && address - block->start < block->size ? block : nullptr;
}

const struct heap_block* heap_blocks_find_pointee(uintptr_t address)
{
  if (heap_blocks.young_mask != 0)
    promote_young_blocks();
  uintptr_t start = address_set_find_floor(&heap_blocks.old_starts, address);
  if (start == 0)
    return nullptr;
  uint16_t template_id = address_set_get_tag(&heap_blocks.old_starts, start);
  if (template_id != 0)
    heap_blocks.pointee = block_templates_instantiate_block(&heap_blocks.templates, template_id, start);
  const struct heap_block* block =
      template_id != 0 ? &heap_blocks.pointee : block_table_find_block(&heap_blocks.old_blocks, start);
  return block != nullptr && address - start < MAX(block->size, 1) ? block : nullptr;
}

void heap_blocks_visit_all(void (*visit)(const struct heap_block* block, void* context), void* context)
{
  promote_young_blocks();
  const struct block_table* table = &heap_blocks.old_blocks;
  for (const struct heap_block* block = nullptr; (block = block_table_get_next_block(table, block)) != nullptr;)
    visit(block, context);
}

void heap_blocks_remove_all(void)
{
  heap_blocks.young_mask = 0;
  heap_blocks.pointee = (struct heap_block){};
  memset(heap_blocks.young_blocks, 0, sizeof heap_blocks.young_blocks);
  struct block_table* table = &heap_blocks.old_blocks;
  for (const struct heap_block* block = nullptr; (block = block_table_get_next_block(table, block)) != nullptr;)
    block_table_remove_block(table, block->start, &(struct heap_block){});
}

stack_id heap_block_get_stack(const struct heap_block* block)
{
  bool has_only_root = block->kind == KIND_HEAP && !block->is_leak_checked && block->return_address != 0;
  return has_only_root ? stacks_intern_call_site(&ranks.all[block->owner].view, block->stack, block->return_address)
                       : stacks_intern_tail(block->stack, block->tail);
}
