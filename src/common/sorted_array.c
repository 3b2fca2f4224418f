#include "common/sorted_array.h"

guint sorted_array_find_upper_bound(GArray* sorted, gconstpointer key, GCompareFunc compare)
{
  size_t element_size = g_array_get_element_size(sorted);
  guint low = 0;
  for (guint high = sorted->len; low < high;) {
    guint middle = low + (high - low) / 2;
    if (compare(sorted->data + middle * element_size, key) <= 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}
