/* A set of bytes, as an unordered list of strided ranges. A range is `count` blocks of equal length at a constant
 * stride. */
#ifndef SMPI_LEAKS_BYTES_BYTE_SET_H
#define SMPI_LEAKS_BYTES_BYTE_SET_H

#include <stdint.h>

/* Up to this many ranges are compared pairwise with any other list. */
enum { MAX_SHORT_LIST_RANGES = 16 };

struct strided_range {
  int64_t start;
  int64_t length;
  int64_t stride; /* greater than `length`; 0 for a single block */
  int64_t count;
};

/* Must be zero-initialized and then reset, and must not be moved. A long list of ranges is shared with its source set
 * instead of copied, so read it with a cursor. A set of one range stores it in items[0]. */
struct byte_set {
  struct strided_range* items;
  uint32_t count;    /* of all ranges, including repetitions */
  uint32_t capacity; /* of `items`; if `count` is greater, the items repeat */
  int64_t shift;     /* added to the start of each item */
  int64_t stride;    /* from one repetition to the next */
  bool is_truncated; /* the limit on the number of ranges was exceeded, so the set is incomplete */
  struct strided_range first;
};

struct range_cursor {
  struct strided_range range;
  const struct strided_range* next;
  const struct strided_range* end;
  int64_t shift;
  uint32_t remaining_count; /* the number of ranges after `end` */
  const struct byte_set* set;
};

struct byte_set_metrics {
  int64_t start;
  int64_t end;
  int64_t size; /* the number of bytes */
  int64_t block_count;
};

static inline struct range_cursor byte_set_create_cursor(const struct byte_set* set)
{
  uint32_t item_count = set->count < set->capacity ? set->count : set->capacity;
  return (struct range_cursor){{0}, set->items, set->items + item_count, set->shift, set->count - item_count, set};
}

/* Advances to the first range on the first call, and then to each next one. Returns false at the end. */
static inline bool range_cursor_advance(struct range_cursor* cursor)
{
  if (cursor->next == cursor->end) {
    if (cursor->remaining_count == 0)
      return false;
    cursor->remaining_count -= cursor->set->capacity;
    cursor->next = cursor->set->items;
    cursor->shift += cursor->set->stride;
  }
  const struct strided_range* item = cursor->next++;
  cursor->range = (struct strided_range){item->start + cursor->shift, item->length, item->stride, item->count};
  return true;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares the cursor */
#define BYTE_SET_FOR_EACH(cursor, set)                                                                                 \
  for (struct range_cursor cursor = byte_set_create_cursor(set); range_cursor_advance(&cursor);)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline int64_t range_get_end(const struct strided_range* range)
{
  return range->start + (range->count - 1) * range->stride + range->length;
}

/* Empties `set`. A short, unshared list stays allocated for reuse. */
void byte_set_reset(struct byte_set* set);

/* Empties `set`, and frees all its memory. */
void byte_set_clear(struct byte_set* set);

/* Ensures capacity for `count` ranges in total. */
void byte_set_reserve(struct byte_set* set, uint32_t count);

/* `range` may have any stride, and may be empty. */
void byte_set_add(struct byte_set* set, struct strided_range range);

/* Adds `count` copies of `pattern`, the first at `start`. */
void byte_set_add_repeated(struct byte_set* set, const struct byte_set* pattern, int64_t start, int64_t count,
                           int64_t stride);

/* Removes the ranges for which `is_retained` returns false. */
void byte_set_filter(struct byte_set* set, bool (*is_retained)(const struct strided_range* range));

/* `set` must not be empty. */
struct byte_set_metrics byte_set_measure(const struct byte_set* set);

/* Returns a hash of the addresses of the ranges. */
uint64_t byte_set_compute_fingerprint(const struct byte_set* set);

bool byte_set_has_overlap(const struct byte_set* first, const struct byte_set* second);

/* Returns a hash of the memory at the addresses in `set`. */
uint64_t byte_set_hash_content(const struct byte_set* set);

#endif
