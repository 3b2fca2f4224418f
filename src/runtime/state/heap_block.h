/* The record of one heap block of the program. */
#ifndef SMPI_LEAKS_STATE_HEAP_BLOCK_H
#define SMPI_LEAKS_STATE_HEAP_BLOCK_H

#include "common/branch_hints.h"
#include "report/model/kinds.h"
#include "runtime/stacktrace/stacks.h"

#include <stdlib.h>

struct heap_block {
  uintptr_t start;
  uint64_t size; /* in bytes */
  union {
    uint64_t serial;          /* if `is_leak_checked`: the order of allocation */
    uintptr_t return_address; /* otherwise: the call site if `stack` is only a root, or else 0 */
  };
  struct stack_tail* tail; /* the outer frames that `stack` lacks, or nullptr; owned by the record */
  stack_id stack;
  uint32_t owner; /* the world rank that allocated a KIND_HEAP block */
  float time;     /* if `is_leak_checked`: the simulated time of the allocation */
  /* Selects the deallocator: KIND_HEAP for the program's own, KIND_MEMORY for MPI_Free_mem, KIND_WINDOW for
   * MPI_Win_free. */
  uint8_t kind;
  bool is_leak_checked; /* whether the heap check reports the block unless it is freed */
};
static_assert(sizeof(struct heap_block) <= 48, "a program may allocate millions of blocks");

/* Frees what the record `block` owns, once it has been removed and will not be added again. */
static inline void heap_block_destroy(const struct heap_block* block)
{
  if (UNLIKELY(block->tail != nullptr))
    free(block->tail);
}

#endif
