#include "runtime/state/block_table.h"

#include "common/errors.h"
#include "runtime/state/f2c/address_hash.h"
#include "runtime/state/f2c/resize_array.h"

#include <assert.h>

static constexpr uint32_t INITIAL_CAPACITY = 2048;

static uint32_t* get_bucket(const struct block_table* table, uintptr_t start)
{
  return &table->buckets[hash_address(start) & (table->capacity - 1)];
}

static void link_record(struct block_table* table, uint32_t index)
{
  uint32_t* bucket = get_bucket(table, table->blocks[index].start);
  table->next_in_bucket[index] = *bucket;
  *bucket = index;
}

/* Doubles the capacity of `table`, which must be full, and rehashes its records. */
[[gnu::noinline]] static void grow_table(struct block_table* table)
{
  uint32_t old_capacity = table->capacity;
  uint32_t capacity = old_capacity == 0 ? INITIAL_CAPACITY : old_capacity * 2;
  if (capacity < old_capacity || !RESIZE(table->blocks, capacity) || !RESIZE(table->next_in_bucket, capacity) ||
      !RESIZE(table->buckets, capacity) || !free_bitmap_reserve_bits(&table->bitmap, capacity))
    abort_out_of_memory();
  advise_huge_pages(table->blocks, capacity * sizeof *table->blocks);
  table->capacity = capacity;
  memset(table->buckets, 0, capacity * sizeof *table->buckets);
  for (uint32_t index = 1; index < old_capacity; index++)
    link_record(table, index);
}

/* Returns the link that holds the index of the record for `start`, or else the 0 that terminates its bucket. */
static uint32_t* find_link(const struct block_table* table, uintptr_t start)
{
  uint32_t* link = get_bucket(table, start);
  while (*link != 0 && table->blocks[*link].start != start)
    link = &table->next_in_bucket[*link];
  return link;
}

void block_table_init(struct block_table* table)
{
  *table = (struct block_table){};
  grow_table(table);
  free_bitmap_allocate_bit(&table->bitmap); /* reserves index 0 */
}

void block_table_destroy(struct block_table* table)
{
  for (struct heap_block* block = nullptr; (block = block_table_get_next_block(table, block)) != nullptr;)
    heap_block_destroy(block);
  free(table->blocks);
  free(table->next_in_bucket);
  free(table->buckets);
  free_bitmap_destroy(&table->bitmap);
  *table = (struct block_table){};
}

struct heap_block* block_table_find_block(const struct block_table* table, uintptr_t start)
{
  uint32_t index = *find_link(table, start);
  return index == 0 ? nullptr : &table->blocks[index];
}

struct heap_block* block_table_insert_block(struct block_table* table, const struct heap_block* block)
{
  assert(block_table_find_block(table, block->start) == nullptr);
  if (UNLIKELY(free_bitmap_is_full(&table->bitmap)))
    grow_table(table);
  uint32_t index = free_bitmap_allocate_bit(&table->bitmap);
  table->blocks[index] = *block;
  link_record(table, index);
  return &table->blocks[index];
}

bool block_table_remove_block(struct block_table* table, uintptr_t start, struct heap_block* block)
{
  uint32_t* link = find_link(table, start);
  uint32_t index = *link;
  if (index == 0)
    return false;
  *link = table->next_in_bucket[index];
  *block = table->blocks[index];
  table->blocks[index] = (struct heap_block){};
  free_bitmap_free_bit(&table->bitmap, index);
  return true;
}

struct heap_block* block_table_get_next_block(const struct block_table* table, const struct heap_block* previous)
{
  uint32_t index =
      free_bitmap_find_next_allocated(&table->bitmap, previous == nullptr ? 0 : (uint32_t)(previous - table->blocks));
  return index == 0 ? nullptr : &table->blocks[index];
}
