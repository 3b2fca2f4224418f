#include "runtime/state/f2c/lookup.h"

#include "common/branch_hints.h"
#include "runtime/state/f2c/resize_array.h"

#include <assert.h>

static constexpr uint32_t INITIAL_CAPACITY = 256;

[[gnu::noinline]] static bool grow_table(struct lookup* table)
{
  uint32_t old_capacity = table->bitmap.word_count * BITMAP_WORD_BITS;
  uint32_t capacity = old_capacity == 0 ? INITIAL_CAPACITY : old_capacity * 2;
  if (capacity < old_capacity || !RESIZE(table->slots, capacity))
    return false;
  advise_huge_pages(table->slots, capacity * sizeof *table->slots);
  for (enum slot_key key = BY_OBJECT; key < SLOT_KEY_COUNT; key++) {
    if (!slot_index_reserve_slots(&table->indexes[key], capacity))
      return false;
  }
  return free_bitmap_reserve_bits(&table->bitmap, capacity);
}

bool lookup_init(struct lookup* table)
{
  *table = (struct lookup){};
  bool is_allocated = true;
  for (enum slot_key key = BY_OBJECT; key < SLOT_KEY_COUNT; key++)
    is_allocated = is_allocated && slot_index_init(&table->indexes[key]);
  if (!is_allocated || !grow_table(table)) {
    lookup_destroy(table);
    return false;
  }
  /* Slot 0 is a sentinel: its state is not a valid one, and its other fields are 0. */
  table->slots[free_bitmap_allocate_bit(&table->bitmap)] = (struct slot){.state = SLOT_STATE_COUNT};
  return true;
}

void lookup_destroy(struct lookup* table)
{
  for (enum slot_key key = BY_OBJECT; key < SLOT_KEY_COUNT; key++)
    slot_index_destroy(&table->indexes[key]);
  free_bitmap_destroy(&table->bitmap);
  free(table->slots);
  *table = (struct lookup){};
}

slot_id lookup_find_slot_by_key(const struct lookup* table, slot_id object_slot, enum slot_key key,
                                struct slot_identity identity)
{
  slot_id id = object_slot;
  for (enum slot_key shared_key = BY_OBJECT; shared_key < key && table->slots[id].shared_key_count > shared_key;
       shared_key++)
    id = slot_index_find_slot(&table->indexes[shared_key + 1], shared_key + 1, table->slots, identity);
  return slot_has_key(&table->slots[id], key, identity) ? id : 0;
}

slot_id lookup_get_older_slot(const struct lookup* table, slot_id id)
{
  return table->slots[id].shared_key_count ? table->indexes[BY_OBJECT].siblings[id].older : 0;
}

bool lookup_is_only_slot(const struct lookup* table, slot_id id)
{
  const struct slot_siblings* siblings = &table->indexes[BY_OBJECT].siblings[id];
  return !table->slots[id].shared_key_count || (siblings->older == 0 && siblings->newer == 0);
}

/* `id` and `older` are equal in `key`. Inserts both into the following indexes, until a key distinguishes them. */
[[gnu::noinline]] static void resolve_key_collision(struct lookup* table, slot_id id, slot_id older, enum slot_key key)
{
  while (older != 0) {
    bool is_first_collision = table->slots[older].shared_key_count == key;
    table->slots[id].shared_key_count = (uint8_t)++key;
    if (is_first_collision)
      table->slots[older].shared_key_count = (uint8_t)key;
    if (key == SLOT_KEY_COUNT)
      return;
    if (is_first_collision)
      slot_index_insert_slot(&table->indexes[key], key, table->slots, older);
    older = slot_index_insert_slot(&table->indexes[key], key, table->slots, id);
  }
}

static void insert_into_indexes(struct lookup* table, slot_id id, enum slot_key first_key)
{
  slot_id older = slot_index_insert_slot(&table->indexes[first_key], first_key, table->slots, id);
  if (UNLIKELY(older != 0))
    resolve_key_collision(table, id, older, first_key);
}

[[gnu::noinline]] static void remove_from_indexes(struct lookup* table, slot_id id, enum slot_key first_key)
{
  for (enum slot_key key = first_key; key <= table->slots[id].shared_key_count && key < SLOT_KEY_COUNT; key++)
    slot_index_remove_slot(&table->indexes[key], key, table->slots, id);
}

static void init_slot(struct lookup* table, slot_id id, struct slot_identity identity, uint8_t shared_key_count)
{
  table->slots[id] = (struct slot){.handle = identity.handle,
                                   .variable = identity.variable,
                                   .owner = identity.owner,
                                   .state = identity.state,
                                   .shared_key_count = shared_key_count};
  table->state_counts[identity.state]++;
}

slot_id lookup_add_slot(struct lookup* table, struct slot_identity identity)
{
  if (UNLIKELY(free_bitmap_is_full(&table->bitmap)) && !grow_table(table))
    return 0;
  slot_id id = free_bitmap_allocate_bit(&table->bitmap);
  init_slot(table, id, identity, 0);
  insert_into_indexes(table, id, BY_OBJECT);
  return id;
}

[[gnu::noinline]] static slot_id reinsert_slot(struct lookup* table, slot_id id, struct slot_identity identity)
{
  lookup_remove_slot(table, id);
  return lookup_add_slot(table, identity);
}

slot_id lookup_replace_slot(struct lookup* table, slot_id id, struct slot_identity identity)
{
  const struct slot* old = &table->slots[id];
  assert(old->handle == identity.handle);
  if (UNLIKELY(old->shared_key_count > (old->owner == identity.owner ? BY_OWNER : BY_OBJECT)))
    return reinsert_slot(table, id, identity);
  table->state_counts[old->state]--;
  init_slot(table, id, identity, old->shared_key_count);
  return id;
}

void lookup_remove_slot(struct lookup* table, slot_id id)
{
  struct slot* slot = &table->slots[id];
  assert(slot->state != SLOT_STATE_COUNT);
  if (UNLIKELY(slot->shared_key_count))
    remove_from_indexes(table, id, BY_OBJECT);
  else
    slot_index_remove_slot(&table->indexes[BY_OBJECT], BY_OBJECT, table->slots, id);
  table->state_counts[slot->state]--;
  *slot = table->slots[0];
  free_bitmap_free_bit(&table->bitmap, id);
}

static void set_freed_state(struct lookup* table, struct slot* slot)
{
  table->state_counts[slot->state]--;
  table->state_counts[SLOT_FREED]++;
  slot->state = SLOT_FREED;
}

[[gnu::noinline]] static void reindex_freed_slot(struct lookup* table, slot_id id)
{
  remove_from_indexes(table, id, BY_STATE);
  table->slots[id].shared_key_count = BY_STATE;
  set_freed_state(table, &table->slots[id]);
  insert_into_indexes(table, id, BY_STATE);
}

void lookup_mark_freed(struct lookup* table, slot_id id, uint64_t release_number)
{
  struct slot* slot = &table->slots[id];
  slot->release_number = release_number;
  if (UNLIKELY(slot->shared_key_count >= BY_STATE))
    reindex_freed_slot(table, id);
  else
    set_freed_state(table, slot);
}

slot_id lookup_get_next_slot(const struct lookup* table, slot_id id)
{
  return free_bitmap_find_next_allocated(&table->bitmap, id);
}
