/* A bitmap with one bit for each byte of the address space, in pages that are allocated on demand. */
#ifndef SMPI_LEAKS_BYTES_BYTE_MAP_H
#define SMPI_LEAKS_BYTES_BYTE_MAP_H

#include "runtime/state/bytes/byte_set.h"

struct byte_map;

struct byte_map* byte_map_new(void);
void byte_map_free(struct byte_map* map);

/* Returns whether any byte of `set` was already in `map`. */
bool byte_map_add(struct byte_map* map, const struct byte_set* set);

void byte_map_remove(struct byte_map* map, const struct byte_set* set);
bool byte_map_has_overlap(struct byte_map* map, const struct byte_set* set);

#endif
