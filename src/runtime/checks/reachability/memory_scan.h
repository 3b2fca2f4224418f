/* Visits the memory that is reachable from a set of roots.
 *
 * The scan is breadth-first, and treats each aligned word that points into a live heap block of the program as a
 * pointer. Each range is read once, and remembers the location through which it was first reached, so the path to any
 * address is a shortest one. All functions must run on the auxiliary stack, under the global lock. */
#ifndef SMPI_LEAKS_REACHABILITY_MEMORY_SCAN_H
#define SMPI_LEAKS_REACHABILITY_MEMORY_SCAN_H

#include "runtime/checks/reachability/root.h"
#include "runtime/state/heap_block.h"

/* An address in one of the scan's ranges. */
struct scan_location {
  guint range_index;
  uintptr_t address;
};

/* The first ranges are the roots, in their order. The others are heap blocks. */
struct scan_range {
  uintptr_t start;
  uint64_t size;
  struct scan_location pointer; /* of a block: through which it was reached */
};

struct memory_scan;

/* Each member may be nullptr. */
struct scan_visitor {
  /* Returns whether the contents of the range are read. It may read them itself. */
  bool (*enter_range)(struct memory_scan* scan, guint range_index);
  /* For each word that may be an address. */
  void (*visit_word)(struct memory_scan* scan, struct scan_location location, uintptr_t value);
  /* For each block, when it is first reached. */
  void (*visit_block)(struct memory_scan* scan, struct scan_location pointer, const struct heap_block* block);
};

struct memory_scan {
  const struct scan_visitor* visitor;
  void* context;
  GArray* roots;
  GArray* ranges;
  guint next_range_index;
  GHashTable* reached_blocks; /* the set of their start addresses */
  GHashTable* path_types;     /* see scan_paths.h; nullptr until one is needed */
};

/* `roots` must outlive `scan`. */
void memory_scan_init(struct memory_scan* scan, GArray* roots, const struct scan_visitor* visitor, void* context);
void memory_scan_destroy(struct memory_scan* scan);

/* Reads all ranges. It skips the rest of a range that is not readable. */
void memory_scan_run(struct memory_scan* scan);

static inline struct scan_range memory_scan_get_range(const struct memory_scan* scan, guint range_index)
{
  return g_array_index(scan->ranges, struct scan_range, range_index);
}

/* The memory of a window, and folded memory, also hold the data of other ranks. */
bool memory_scan_can_read_block(const struct heap_block* block);

#endif
