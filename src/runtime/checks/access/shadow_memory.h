/* The filter that watched code tests before it calls the module.
 *
 * Each of two tables, one for loads and one for stores, has a one-byte count for every 8 bytes of address space: the
 * number of pending buffers, of any rank, that conflict with an access there. Addresses that are equal modulo the table
 * size share a count, and a count that saturates stays set. So a count of 0 proves that there is no conflict, and any
 * other only requires a lookup. */
#ifndef SMPI_LEAKS_SHADOW_MEMORY_H
#define SMPI_LEAKS_SHADOW_MEMORY_H

#include "common/watch/watch_interface.h"
#include "runtime/state/bytes/byte_set.h"

struct shadow_memory {
  struct shadow_tables tables;
  size_t buffer_count;
};

/* Zero until a watched object is loaded. */
extern struct shadow_memory shadow_memory;

/* Maps the tables, or exits with a fatal error. */
void shadow_memory_init(void);

/* Unmaps the tables, if they are mapped. */
void shadow_memory_destroy(void);

static inline bool shadow_memory_is_enabled(void)
{
  return shadow_memory.tables.mask != 0;
}

/* Increments the store counts of `bytes`, and also the load counts if `is_written` by MPI. */
void shadow_memory_add_buffer(const struct byte_set* bytes, bool is_written);
void shadow_memory_remove_buffer(const struct byte_set* bytes, bool is_written);

bool shadow_memory_has_buffers(void);

/* Returns false only if no pending buffer conflicts with the access. */
bool shadow_memory_can_conflict(uintptr_t address, size_t size, enum access_kind kind);

#endif
