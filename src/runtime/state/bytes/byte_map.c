#include "runtime/state/bytes/byte_map.h"

#include "common/branch_hints.h"

#include <glib.h>

enum { PAGE_SHIFT = 17, WORDS_PER_PAGE = (1 << PAGE_SHIFT) / 64, PAGE_CACHE_SIZE = 64 };

enum action { ACTION_TEST, ACTION_SET, ACTION_CLEAR };

struct byte_map {
  GHashTable* pages; /* by page number */
  /* Direct-mapped. Without it, the workload neighbours-rebuilt executes a fifth more instructions. */
  struct cached_page {
    uint64_t number;
    uint64_t* words;
  } page_cache[PAGE_CACHE_SIZE];
};

struct byte_map* byte_map_new(void)
{
  struct byte_map* map = g_new(struct byte_map, 1);
  map->pages = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
  for (size_t i = 0; i < PAGE_CACHE_SIZE; i++)
    map->page_cache[i].number = UINT64_MAX;
  return map;
}

void byte_map_free(struct byte_map* map)
{
  g_hash_table_unref(map->pages);
  g_free(map);
}

[[gnu::noinline]] static uint64_t* get_or_create_page(struct byte_map* map, uint64_t number)
{
  uint64_t* words = g_hash_table_lookup(map->pages, GSIZE_TO_POINTER(number));
  if (words == nullptr)
    g_hash_table_insert(map->pages, GSIZE_TO_POINTER(number), words = g_new0(uint64_t, WORDS_PER_PAGE));
  return words;
}

/* The `length` bits at `address` must be in one 64-bit word. Returns those of them that were set. */
static inline uint64_t apply_to_word(struct byte_map* map, enum action action, uint64_t address, uint64_t length)
{
  struct cached_page* page = &map->page_cache[(address >> PAGE_SHIFT) % PAGE_CACHE_SIZE];
  if (UNLIKELY(page->number != address >> PAGE_SHIFT))
    *page = (struct cached_page){address >> PAGE_SHIFT, get_or_create_page(map, address >> PAGE_SHIFT)};
  uint64_t* word = &page->words[address / 64 % WORDS_PER_PAGE];
  uint64_t mask = UINT64_MAX >> (64 - length) << address % 64;
  uint64_t old_bits = *word;
  if (action != ACTION_TEST)
    *word = action == ACTION_SET ? old_bits | mask : old_bits & ~mask;
  return old_bits & mask;
}

[[gnu::always_inline]] static inline bool apply_to_set(struct byte_map* map, enum action action,
                                                       const struct byte_set* set)
{
  uint64_t common_bits = 0;
  BYTE_SET_FOR_EACH (cursor, set) {
    uint64_t block = (uint64_t)cursor.range.start;
    for (int64_t remaining_count = cursor.range.count; remaining_count > 0;
         remaining_count--, block += (uint64_t)cursor.range.stride) {
      uint64_t address = block;
      uint64_t length = (uint64_t)cursor.range.length;
      for (uint64_t free_bits = 64 - address % 64; UNLIKELY(length > free_bits);
           address += free_bits, length -= free_bits, free_bits = 64)
        common_bits |= apply_to_word(map, action, address, free_bits);
      common_bits |= apply_to_word(map, action, address, length);
    }
  }
  return common_bits != 0;
}

[[gnu::noinline]] bool byte_map_add(struct byte_map* map, const struct byte_set* set)
{
  return apply_to_set(map, ACTION_SET, set);
}

[[gnu::noinline]] void byte_map_remove(struct byte_map* map, const struct byte_set* set)
{
  apply_to_set(map, ACTION_CLEAR, set);
}

[[gnu::noinline]] bool byte_map_has_overlap(struct byte_map* map, const struct byte_set* set)
{
  return apply_to_set(map, ACTION_TEST, set);
}
