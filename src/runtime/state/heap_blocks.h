/* Records each heap block that the program has allocated and not freed, and finds it from any interior pointer.
 *
 * A new block enters `young_blocks`, a direct-mapped cache, and most are freed from there. A block becomes old when it
 * is evicted, or when any block is looked up. The start address of an old block is in `old_starts`, where a floor query
 * resolves an interior pointer. Its record is in `old_blocks`, unless the tag of that address names a template. */
#ifndef SMPI_LEAKS_STATE_HEAP_BLOCKS_H
#define SMPI_LEAKS_STATE_HEAP_BLOCKS_H

#include "runtime/state/address_set.h"
#include "runtime/state/block_table.h"
#include "runtime/state/block_templates.h"

static constexpr unsigned YOUNG_BLOCK_COUNT = 64;

struct heap_blocks {
  bool has_folded_blocks; /* whether SMPI has folded any block, so that the ranks share its pages */
  uint64_t young_mask;    /* bit i is set if young_blocks[i] is in use */
  /* Saves more than 30% of the instructions of the benchmark `malloc`. */
  struct heap_block young_blocks[YOUNG_BLOCK_COUNT];
  struct block_table old_blocks;
  struct address_set old_starts;
  struct block_templates templates;
  struct heap_block pointee; /* the result of heap_blocks_find_pointee for a block that has a template */
};

extern struct heap_blocks heap_blocks;

void heap_blocks_init(void);
void heap_blocks_destroy(void);

/* The slow paths of heap_blocks_add_block and heap_blocks_remove_block. */
void heap_blocks_insert_old_block(const struct heap_block* block);
bool heap_blocks_remove_old_block(uintptr_t start, struct heap_block* block);

static inline unsigned heap_blocks_get_young_index(uintptr_t start)
{
  return (start >> 4) % YOUNG_BLOCK_COUNT;
}

/* Returns the uninitialized record of a new block that begins at `start`. The caller must assign it at once. */
static inline struct heap_block* heap_blocks_add_block(uintptr_t start)
{
  unsigned index = heap_blocks_get_young_index(start);
  if (UNLIKELY(heap_blocks.young_mask >> index & 1))
    heap_blocks_insert_old_block(&heap_blocks.young_blocks[index]);
  heap_blocks.young_mask |= UINT64_C(1) << index;
  return &heap_blocks.young_blocks[index];
}

/* Moves the record of the block that begins at `start` to `*block`. Returns false if there is no such block. */
static inline bool heap_blocks_remove_block(uintptr_t start, struct heap_block* block)
{
  unsigned index = heap_blocks_get_young_index(start);
  if ((heap_blocks.young_mask >> index & 1) == 0 || heap_blocks.young_blocks[index].start != start)
    return heap_blocks_remove_old_block(start, block);
  heap_blocks.young_mask &= ~(UINT64_C(1) << index);
  *block = heap_blocks.young_blocks[index];
  return true;
}

/* Returns the record of the block that contains `address`, or nullptr. It is valid until the next heap_blocks call. */
struct heap_block* heap_blocks_find_containing(uintptr_t address);

/* The same for a scan of many blocks: it allocates no record, and also finds an empty block at `address`. */
const struct heap_block* heap_blocks_find_pointee(uintptr_t address);

/* Calls `visit` for each block that has its own record, as all leak-checked blocks do. */
void heap_blocks_visit_all(void (*visit)(const struct heap_block* block, void* context), void* context);

/* Erases every stored pointer to a block, so that Valgrind and LeakSanitizer do not consider the blocks reachable at
 * exit. Unlike after heap_blocks_destroy, the allocator hooks may still run. */
void heap_blocks_remove_all(void);

/* Returns the complete stack of the call that allocated `block`. */
stack_id heap_block_get_stack(const struct heap_block* block);

#endif
