/* What the debug information says about a location that a scan has reached, along the pointers that led to it. */
#ifndef SMPI_LEAKS_REACHABILITY_SCAN_PATHS_H
#define SMPI_LEAKS_REACHABILITY_SCAN_PATHS_H

#include "runtime/checks/reachability/memory_scan.h"
#include "runtime/symbols/access_path.h"

/* Takes constant amortized time, since the type of each pointer on the path is memoized. */
enum value_class scan_paths_get_value_class(struct memory_scan* scan, struct scan_location location);

/* Whether the pointer to the block `range_index` is one to floating-point numbers. */
bool scan_paths_is_floating_point_array(struct memory_scan* scan, guint range_index);

/* Returns the interned source expression of `location`, or else the symbol of its root, or else nullptr. */
const char* scan_paths_get_expression(struct memory_scan* scan, struct scan_location location);

#endif
