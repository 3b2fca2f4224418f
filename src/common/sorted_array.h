/* Binary search in a sorted GArray. */
#ifndef SMPI_LEAKS_COMMON_SORTED_ARRAY_H
#define SMPI_LEAKS_COMMON_SORTED_ARRAY_H

#include <glib.h>

#define COMPARE(one, other) (((one) > (other)) - ((one) < (other)))

/* Returns the index of the first element that is greater than `key`, or the length. `compare` receives an element and
 * `key`. */
guint sorted_array_find_upper_bound(GArray* sorted, gconstpointer key, GCompareFunc compare);

#endif
