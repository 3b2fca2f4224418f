/* A hash table of heap block records, keyed by start address. The records are the elements of one array, and each
 * bucket is a chain of array indexes. Index 0 is reserved, and means "no record". */
#ifndef SMPI_LEAKS_STATE_BLOCK_TABLE_H
#define SMPI_LEAKS_STATE_BLOCK_TABLE_H

#include "runtime/state/f2c/free_bitmap.h"
#include "runtime/state/heap_block.h"

struct block_table {
  struct heap_block* blocks; /* reallocated by block_table_insert_block */
  uint32_t* next_in_bucket;  /* by record index */
  uint32_t* buckets;
  uint32_t capacity; /* the length of the three arrays; a power of two */
  struct free_bitmap bitmap;
};

void block_table_init(struct block_table* table);

/* Also destroys the remaining records. */
void block_table_destroy(struct block_table* table);

/* Returns the record of the block that begins at `start`, or nullptr. It is valid until the next insertion. */
struct heap_block* block_table_find_block(const struct block_table* table, uintptr_t start);

/* Copies `block` into the table, and returns the copy. No other record may have the same start address. */
struct heap_block* block_table_insert_block(struct block_table* table, const struct heap_block* block);

/* Moves the record of the block that begins at `start` to `*block`, and leaves no copy of `start` in the table. Returns
 * false if there is no such record. */
bool block_table_remove_block(struct block_table* table, uintptr_t start, struct heap_block* block);

/* Iterates in index order: returns the record after `previous`, the first one if `previous` is nullptr, and nullptr at
 * the end. `previous` may have been removed. */
struct heap_block* block_table_get_next_block(const struct block_table* table, const struct heap_block* previous);

#endif
