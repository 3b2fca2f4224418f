/* The F2C table: every reference to every kind of handle, with constant-time insertion, lookup and removal.
 *
 * The slots are the elements of one array, and a bitmap allocates their ids. Each slot is indexed by its handle. It is
 * also indexed by owner, then by state, then by variable, each only once the previous key equals another slot's. The
 * table counts the slots in each state, so its size minus the count of default handles is the number of leaks. */
#ifndef SMPI_LEAKS_F2C_LOOKUP_H
#define SMPI_LEAKS_F2C_LOOKUP_H

#include "runtime/state/f2c/free_bitmap.h"
#include "runtime/state/f2c/slot_index.h"

#include <stddef.h>

struct lookup {
  struct slot* slots; /* by id; reallocated when a slot is added */
  struct slot_index indexes[SLOT_KEY_COUNT];
  struct free_bitmap bitmap;
  size_t state_counts[SLOT_STATE_COUNT];
};

#define LOOKUP_FOR_EACH(id, table)                                                                                     \
  for (slot_id id = lookup_get_next_slot(table, 0); (id) != 0; (id) = lookup_get_next_slot(table, id))

/* Returns false if memory allocation fails. */
bool lookup_init(struct lookup* table);
void lookup_destroy(struct lookup* table);

/* Returns the number of default and owned slots. Freed, borrowed and disabled slots are excluded. */
static inline size_t lookup_get_size(const struct lookup* table)
{
  return table->state_counts[SLOT_DEFAULT] + table->state_counts[SLOT_OWNED];
}

static inline size_t lookup_get_default_count(const struct lookup* table)
{
  return table->state_counts[SLOT_DEFAULT];
}

/* Returns the newest slot of `handle`, in any state, or 0. */
static inline slot_id lookup_find_slot(const struct lookup* table, uintptr_t handle)
{
  return slot_index_find_object(&table->indexes[BY_OBJECT], table->slots, handle);
}

/* Returns the newest slot that equals `identity` in the fields of `key`, or 0. `object_slot` is any slot of
 * `identity.handle`, or 0 if it has none. */
slot_id lookup_find_slot_by_key(const struct lookup* table, slot_id object_slot, enum slot_key key,
                                struct slot_identity identity);

/* Returns the next older slot with the same handle as `id`, or 0. */
slot_id lookup_get_older_slot(const struct lookup* table, slot_id id);

/* Whether no other slot has the same handle as `id`. */
bool lookup_is_only_slot(const struct lookup* table, slot_id id);

/* Adds a slot whose fields outside `identity` are zero. Returns its id, or 0 if memory allocation fails. */
slot_id lookup_add_slot(struct lookup* table, struct slot_identity identity);

/* A faster equivalent of removing `id` and adding a slot with the same handle. The new slot may inherit the position of
 * `id` in the order from newest to oldest. */
slot_id lookup_replace_slot(struct lookup* table, slot_id id, struct slot_identity identity);

void lookup_remove_slot(struct lookup* table, slot_id id);

/* Changes the state of `id` to SLOT_FREED, and stores `release_number` in it. */
void lookup_mark_freed(struct lookup* table, slot_id id, uint64_t release_number);

/* Returns the lowest id in use that is greater than `id`, or 0. */
slot_id lookup_get_next_slot(const struct lookup* table, slot_id id);

#endif
