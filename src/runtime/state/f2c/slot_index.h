/* A chained hash table that finds the newest slot with a given key. Only that slot is in the bucket. The slots with
 * equal keys form a doubly linked list, so the cost of an operation does not depend on their number. */
#ifndef SMPI_LEAKS_F2C_SLOT_INDEX_H
#define SMPI_LEAKS_F2C_SLOT_INDEX_H

#include "runtime/state/f2c/address_hash.h"
#include "runtime/state/f2c/slot.h"

/* Each key extends the previous one by one field. */
enum slot_key {
  BY_OBJECT,   /* handle */
  BY_OWNER,    /* owner */
  BY_STATE,    /* state, with SLOT_DISABLED equal to SLOT_OWNED */
  BY_VARIABLE, /* variable */
  SLOT_KEY_COUNT
};

struct slot_siblings {
  slot_id newer;
  slot_id older;
};

struct slot_index {
  slot_id* buckets;
  slot_id* next_in_bucket;        /* by slot id */
  struct slot_siblings* siblings; /* by slot id; valid only if the slot's `shared_key_count` exceeds this key */
  uint32_t bucket_mask;
  uint32_t key_count;
};

/* The fast path of slot_index_find_slot for BY_OBJECT. */
static inline slot_id slot_index_find_object(const struct slot_index* index, const struct slot* slots, uintptr_t handle)
{
  slot_id id = index->buckets[hash_address(handle) & index->bucket_mask];
  while (id != 0 && slots[id].handle != handle)
    id = index->next_in_bucket[id];
  return id;
}

/* These two return false if memory allocation fails. */
bool slot_index_init(struct slot_index* index);
bool slot_index_reserve_slots(struct slot_index* index, uint32_t slot_capacity);

void slot_index_destroy(struct slot_index* index);

/* Whether `slot` equals `identity` in the fields of `key`. */
bool slot_has_key(const struct slot* slot, enum slot_key key, struct slot_identity identity);

/* Returns the newest of `slots` that equals `identity` in the fields of `key`, or 0. */
slot_id slot_index_find_slot(const struct slot_index* index, enum slot_key key, const struct slot* slots,
                             struct slot_identity identity);

/* Inserts `id`. Returns the newest other slot with an equal key, or 0. If there is one, the caller must raise the
 * `shared_key_count` of both above `key`. */
slot_id slot_index_insert_slot(struct slot_index* index, enum slot_key key, const struct slot* slots, slot_id id);
void slot_index_remove_slot(struct slot_index* index, enum slot_key key, const struct slot* slots, slot_id id);

#endif
