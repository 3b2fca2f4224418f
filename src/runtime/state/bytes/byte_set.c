#include "runtime/state/bytes/byte_set.h"

#include "common/branch_hints.h"
#include "common/processor/processor.h"

#include <glib.h>
#include <string.h>

enum { MAX_RANGE_COUNT = 1 << 22, MAX_RETAINED_CAPACITY = 4096 };

/* The ranges of a set that has more than one. The list is frozen, and so immutable, once a second set references it. */
struct range_list {
  uint32_t reference_count;
  bool is_frozen;
  struct byte_set_metrics metrics; /* this and `hash` are valid if `is_frozen` */
  uint64_t hash;
  struct strided_range items[];
};

static struct range_list* get_list(const struct byte_set* set)
{
  return (struct range_list*)((char*)set->items - offsetof(struct range_list, items));
}

static bool has_list(const struct byte_set* set)
{
  return set->capacity > 1;
}

static bool is_frozen(const struct byte_set* set)
{
  return UNLIKELY(has_list(set)) && get_list(set)->is_frozen;
}

[[gnu::noinline]] void byte_set_clear(struct byte_set* set)
{
  if (has_list(set) && --get_list(set)->reference_count == 0)
    g_free(get_list(set));
  *set = (struct byte_set){.items = &set->first, .capacity = 1};
}

void byte_set_reset(struct byte_set* set)
{
  if (UNLIKELY(set->capacity != 1) && (set->capacity == 0 || set->capacity > MAX_RETAINED_CAPACITY || is_frozen(set)))
    byte_set_clear(set);
  set->count = 0;
  set->is_truncated = false;
}

[[gnu::noinline]] static void move_to_new_list(struct byte_set* set, uint32_t capacity)
{
  struct range_list* list = g_malloc(sizeof *list + capacity * sizeof *list->items);
  *list = (struct range_list){.reference_count = 1};
  struct byte_set moved = {list->items, 0, capacity, .is_truncated = set->is_truncated};
  BYTE_SET_FOR_EACH (cursor, set)
    moved.items[moved.count++] = cursor.range;
  byte_set_clear(set);
  *set = moved;
}

void byte_set_reserve(struct byte_set* set, uint32_t count)
{
  count = MIN(count, MAX_RANGE_COUNT);
  if (count > set->capacity || is_frozen(set))
    move_to_new_list(set, CLAMP(2 * set->count, count, MAX_RANGE_COUNT));
}

static struct byte_set_metrics measure_items(const struct byte_set* set)
{
  struct byte_set_metrics metrics = {INT64_MAX, INT64_MIN};
  for (const struct strided_range* range = set->items; range < set->items + set->count; range++) {
    metrics.start = MIN(metrics.start, range->start);
    metrics.end = MAX(metrics.end, range_get_end(range));
    metrics.size += range->count * range->length;
    metrics.block_count += range->count;
  }
  return metrics;
}

static uint64_t hash_bytes(const void* bytes, size_t length)
{
  uint64_t hash = processor_hash_bytes(bytes, length);
  processor_end_hashing();
  return hash;
}

static uint64_t hash_items(const struct byte_set* set)
{
  return hash_bytes(set->items, set->count * sizeof *set->items);
}

static int64_t get_repetition_count(const struct byte_set* set)
{
  return set->count / MIN(set->count, set->capacity);
}

static void share_list(struct byte_set* set, const struct byte_set* pattern, int64_t start, int64_t count,
                       int64_t stride)
{
  struct range_list* list = get_list(pattern);
  if (!list->is_frozen)
    *list = (struct range_list){list->reference_count, true, measure_items(pattern), hash_items(pattern)};
  list->reference_count++;
  byte_set_clear(set);
  *set = (struct byte_set){list->items, pattern->count * (uint32_t)count, MIN(pattern->count, pattern->capacity),
                           pattern->shift + start, count == 1 ? pattern->stride : stride};
}

static struct strided_range normalize_range(struct strided_range range)
{
  if (range.stride < 0) {
    range.start += (range.count - 1) * range.stride;
    range.stride = -range.stride;
  }
  if (range.count == 1 || range.stride <= range.length)
    return (struct strided_range){range.start, range.length + (range.count - 1) * range.stride, 0, 1};
  return range;
}

void byte_set_add(struct byte_set* set, struct strided_range range)
{
  if (range.length <= 0 || range.count <= 0)
    return;
  range = normalize_range(range);
  if (set->count != 0) {
    if (UNLIKELY(set->count == set->capacity || is_frozen(set)))
      byte_set_reserve(set, set->count + 1);
    struct strided_range* last = &set->items[set->count - 1];
    if (last->count == 1 && range.count == 1 && range.start == last->start + last->length) {
      last->length += range.length;
      return;
    }
    set->is_truncated |= set->count == MAX_RANGE_COUNT;
    if (set->is_truncated)
      return;
  }
  set->items[set->count++] = range;
}

/* Adds `count` copies of `range` at `stride`. That is a grid, which needs either one range, or one for each line along
 * its shorter dimension. */
static void add_grid(struct byte_set* set, struct strided_range range, int64_t count, int64_t stride)
{
  if (range.count == 1) {
    byte_set_add(set, (struct strided_range){range.start, range.length, stride, count});
  } else if (count == 1 || stride == range.count * range.stride) {
    byte_set_add(set, (struct strided_range){range.start, range.length, range.stride, range.count * count});
  } else if (stride >= 0 && stride <= range.length) {
    byte_set_add(set,
                 (struct strided_range){range.start, range.length + (count - 1) * stride, range.stride, range.count});
  } else {
    struct strided_range line =
        count <= range.count ? range : (struct strided_range){range.start, range.length, stride, count};
    int64_t step = count <= range.count ? stride : range.stride;
    for (int64_t i = MIN(count, range.count); i > 0 && !set->is_truncated; i--, line.start += step)
      byte_set_add(set, line);
  }
}

static void add_copies(struct byte_set* set, const struct byte_set* pattern, int64_t start, int64_t count,
                       int64_t stride)
{
  byte_set_reserve(set, set->count + (uint32_t)count * pattern->count);
  for (; count > 0; count--, start += stride) {
    BYTE_SET_FOR_EACH (cursor, pattern) {
      cursor.range.start += start;
      set->items[set->count++] = cursor.range;
    }
  }
}

/* Interleaved ranges must be compared pairwise, so a long `pattern` is repeated as a whole instead of giving each range
 * a stride. */
[[gnu::noinline]] void byte_set_add_repeated(struct byte_set* set, const struct byte_set* pattern, int64_t start,
                                             int64_t count, int64_t stride)
{
  if (count <= 0)
    return;
  if (pattern->count <= MAX_SHORT_LIST_RANGES || count >= pattern->count ||
      set->count + count * pattern->count > MAX_RANGE_COUNT) {
    BYTE_SET_FOR_EACH (cursor, pattern) {
      cursor.range.start += start;
      add_grid(set, cursor.range, count, stride);
    }
  } else if (set->count == 0 && (count == 1 || get_repetition_count(pattern) == 1)) {
    share_list(set, pattern, start, count, stride);
  } else {
    add_copies(set, pattern, start, count, stride);
  }
}

void byte_set_filter(struct byte_set* set, bool (*is_retained)(const struct strided_range* range))
{
  if (is_frozen(set))
    move_to_new_list(set, set->count);
  uint32_t retained_count = 0;
  for (uint32_t i = 0; i < set->count; i++) {
    if (is_retained(&set->items[i]))
      set->items[retained_count++] = set->items[i];
  }
  set->count = retained_count;
}

struct byte_set_metrics byte_set_measure(const struct byte_set* set)
{
  if (LIKELY(!is_frozen(set)))
    return measure_items(set);
  struct byte_set_metrics metrics = get_list(set)->metrics;
  int64_t repetition_span = (get_repetition_count(set) - 1) * set->stride;
  return (struct byte_set_metrics){
      metrics.start + set->shift + MIN(repetition_span, 0), metrics.end + set->shift + MAX(repetition_span, 0),
      metrics.size * get_repetition_count(set), metrics.block_count * get_repetition_count(set)};
}

[[gnu::noinline]] uint64_t byte_set_compute_fingerprint(const struct byte_set* set)
{
  uint64_t parts[] = {is_frozen(set) ? get_list(set)->hash : hash_items(set), (uint64_t)set->shift,
                      (uint64_t)set->stride, set->count};
  return hash_bytes(parts, sizeof parts);
}
