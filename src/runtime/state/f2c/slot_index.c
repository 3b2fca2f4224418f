#include "runtime/state/f2c/slot_index.h"

#include "common/branch_hints.h"
#include "runtime/state/f2c/resize_array.h"

static constexpr uint32_t INITIAL_BUCKET_COUNT = 2048;

static unsigned get_state_class(enum slot_state state)
{
  return state == SLOT_DISABLED ? SLOT_OWNED : state;
}

static uint32_t hash_key(enum slot_key key, struct slot_identity identity)
{
  uint32_t value = hash_address(identity.handle);
  if (key >= BY_OWNER)
    value += identity.owner * UINT32_C(0x9e3779b1);
  if (key >= BY_STATE)
    value += get_state_class(identity.state);
  if (key >= BY_VARIABLE)
    value += hash_address((uintptr_t)identity.variable << 2);
  return value;
}

bool slot_has_key(const struct slot* slot, enum slot_key key, struct slot_identity identity)
{
  return slot->handle == identity.handle && (key < BY_OWNER || slot->owner == identity.owner) &&
         (key < BY_STATE || get_state_class(slot->state) == get_state_class(identity.state)) &&
         (key < BY_VARIABLE || slot->variable == identity.variable);
}

/* Returns the link that holds the id of the newest matching slot, or else the 0 that terminates its bucket. */
static slot_id* find_link(const struct slot_index* index, enum slot_key key, const struct slot* slots,
                          struct slot_identity identity)
{
  slot_id* link = &index->buckets[hash_key(key, identity) & index->bucket_mask];
  while (*link != 0 && !slot_has_key(&slots[*link], key, identity))
    link = &index->next_in_bucket[*link];
  return link;
}

/* Splits each bucket in two, in place. If memory allocation fails, the index stays valid, with longer chains. */
[[gnu::noinline]] static void double_bucket_count(struct slot_index* index, enum slot_key key, const struct slot* slots)
{
  uint32_t old_count = index->bucket_mask + 1;
  if (!RESIZE(index->buckets, (size_t)old_count * 2))
    return;
  index->bucket_mask += old_count;
  for (uint32_t bucket = 0; bucket < old_count; bucket++) {
    slot_id id = index->buckets[bucket];
    index->buckets[bucket] = 0;
    index->buckets[bucket + old_count] = 0;
    while (id != 0) {
      slot_id next = index->next_in_bucket[id];
      slot_id* head = &index->buckets[hash_key(key, slot_get_identity(&slots[id])) & index->bucket_mask];
      index->next_in_bucket[id] = *head;
      *head = id;
      id = next;
    }
  }
}

bool slot_index_init(struct slot_index* index)
{
  *index = (struct slot_index){.buckets = calloc(INITIAL_BUCKET_COUNT, sizeof(slot_id)),
                               .bucket_mask = INITIAL_BUCKET_COUNT - 1};
  return index->buckets != nullptr;
}

bool slot_index_reserve_slots(struct slot_index* index, uint32_t slot_capacity)
{
  return RESIZE(index->next_in_bucket, slot_capacity) && RESIZE(index->siblings, slot_capacity);
}

void slot_index_destroy(struct slot_index* index)
{
  free(index->buckets);
  free(index->next_in_bucket);
  free(index->siblings);
  *index = (struct slot_index){};
}

slot_id slot_index_find_slot(const struct slot_index* index, enum slot_key key, const struct slot* slots,
                             struct slot_identity identity)
{
  return *find_link(index, key, slots, identity);
}

slot_id slot_index_insert_slot(struct slot_index* index, enum slot_key key, const struct slot* slots, slot_id id)
{
  slot_id* link = find_link(index, key, slots, slot_get_identity(&slots[id]));
  slot_id older = *link;
  *link = id;
  if (UNLIKELY(older != 0)) {
    index->siblings[id] = (struct slot_siblings){.older = older};
    index->siblings[older] =
        (struct slot_siblings){id, slots[older].shared_key_count > key ? index->siblings[older].older : 0};
    index->next_in_bucket[id] = index->next_in_bucket[older];
    return older;
  }
  index->next_in_bucket[id] = 0;
  if (UNLIKELY(++index->key_count > index->bucket_mask))
    double_bucket_count(index, key, slots);
  return 0;
}

void slot_index_remove_slot(struct slot_index* index, enum slot_key key, const struct slot* slots, slot_id id)
{
  struct slot_siblings siblings =
      UNLIKELY(slots[id].shared_key_count > key) ? index->siblings[id] : (struct slot_siblings){};
  if (siblings.older != 0)
    index->siblings[siblings.older].newer = siblings.newer;
  if (siblings.newer != 0) {
    index->siblings[siblings.newer].older = siblings.older;
    return;
  }
  slot_id* link = find_link(index, key, slots, slot_get_identity(&slots[id]));
  if (siblings.older != 0) {
    index->next_in_bucket[siblings.older] = index->next_in_bucket[id];
    *link = siblings.older;
  } else {
    *link = index->next_in_bucket[id];
    index->key_count--;
  }
}
