/* Tests whether two byte sets have a common byte. */
#include "common/sorted_array.h"
#include "runtime/state/bytes/byte_set.h"

#include <glib.h>
#include <stdlib.h>

static int compare_starts(const void* first, const void* second)
{
  int64_t first_start = ((const struct strided_range*)first)->start;
  int64_t second_start = ((const struct strided_range*)second)->start;
  return COMPARE(first_start, second_start);
}

static struct strided_range* copy_sorted_ranges(const struct byte_set* set)
{
  struct strided_range* copy = g_new(struct strided_range, set->count);
  size_t count = 0;
  BYTE_SET_FOR_EACH (cursor, set)
    copy[count++] = cursor.range;
  qsort(copy, set->count, sizeof *copy, compare_starts);
  return copy;
}

/* Returns the start of the first block that ends after `address`, which must be below the end of `range`. */
static int64_t find_block_ending_after(const struct strided_range* range, int64_t address)
{
  int64_t offset = address - range->start - range->length;
  return offset < 0 ? range->start : range->start + (offset / range->stride + 1) * range->stride;
}

static bool has_range_overlap(const struct strided_range* first, const struct strided_range* second)
{
  int64_t end = MIN(range_get_end(first), range_get_end(second));
  if (MAX(first->start, second->start) >= end)
    return false;
  const struct strided_range* sparse =
      first->count == 1 || (second->count != 1 && first->stride > second->stride) ? first : second;
  const struct strided_range* dense = sparse == first ? second : first;
  if (dense->count == 1)
    return true;
  /* If one stride divides the other, the relative positions repeat from the second block on. */
  int64_t candidate_count = sparse->stride % dense->stride == 0 ? MIN(sparse->count, 2) : sparse->count;
  for (int64_t block = find_block_ending_after(sparse, dense->start); candidate_count > 0 && block < end;
       candidate_count--, block += sparse->stride) {
    if (find_block_ending_after(dense, block) < block + sparse->length)
      return true;
  }
  return false;
}

[[gnu::noinline]] static bool has_long_list_overlap(const struct byte_set* first, const struct byte_set* second)
{
  g_autofree struct strided_range* first_ranges = copy_sorted_ranges(first);
  g_autofree struct strided_range* second_ranges = copy_sorted_ranges(second);
  uint32_t start_index = 0;
  for (const struct strided_range* range = first_ranges; range < first_ranges + first->count; range++) {
    while (start_index < second->count && range_get_end(&second_ranges[start_index]) <= range->start)
      start_index++;
    int64_t end = range_get_end(range);
    for (uint32_t i = start_index; i < second->count && second_ranges[i].start < end; i++) {
      if (has_range_overlap(range, &second_ranges[i]))
        return true;
    }
  }
  return false;
}

[[gnu::noinline]] bool byte_set_has_overlap(const struct byte_set* first, const struct byte_set* second)
{
  if (MIN(first->count, second->count) > MAX_SHORT_LIST_RANGES)
    return has_long_list_overlap(first, second);
  BYTE_SET_FOR_EACH (first_cursor, first) {
    BYTE_SET_FOR_EACH (second_cursor, second) {
      if (has_range_overlap(&first_cursor.range, &second_cursor.range))
        return true;
    }
  }
  return false;
}
