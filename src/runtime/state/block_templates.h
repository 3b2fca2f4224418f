/* A program may allocate millions of small blocks whose records differ only in the start address. Those share one
 * interned record, the template, which has a 16-bit id. */
#ifndef SMPI_LEAKS_STATE_BLOCK_TEMPLATES_H
#define SMPI_LEAKS_STATE_BLOCK_TEMPLATES_H

#include "runtime/state/heap_block.h"

#include <glib.h>

struct block_templates {
  GHashTable* index; /* the set of the records in use */
  unsigned count;
  struct heap_block records[UINT16_MAX + 1]; /* by id, from 1; the unused pages are never touched */
};

void block_templates_init(struct block_templates* templates);
void block_templates_destroy(struct block_templates* templates);

/* Returns the id of the template for `block`. Returns 0 if `block` needs its own record, because it is large, is
 * leak-checked or has a stack tail, or because the ids are exhausted. */
uint16_t block_templates_intern_block(struct block_templates* templates, const struct heap_block* block);

/* Returns the record of the block that has the template `id` and begins at `start`. */
struct heap_block block_templates_instantiate_block(const struct block_templates* templates, uint16_t id,
                                                    uintptr_t start);

#endif
