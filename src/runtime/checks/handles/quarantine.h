/* A ring buffer of the latest handle releases. The next object would reuse the address of a freed one, and a stale
 * handle would then appear valid. So freeing the object's memory is deferred until its release is evicted from the
 * ring. Only a faulty program causes a search, so the releases are indexed by the search, and not when they are added.
 */
#ifndef SMPI_LEAKS_HANDLES_QUARANTINE_H
#define SMPI_LEAKS_HANDLES_QUARANTINE_H

#include "runtime/stacktrace/stacks.h"
#include "runtime/state/f2c/slot.h"

static constexpr int QUARANTINE_CAPACITY = 1 << 16;
static constexpr size_t QUARANTINE_MEMORY_BYTES = 64 << 20;

enum object_memory_state : uint8_t {
  OBJECT_MEMORY_IN_USE,      /* the object still has references */
  OBJECT_MEMORY_QUARANTINED, /* the quarantine frees the memory on eviction */
  OBJECT_MEMORY_DISOWNED     /* the quarantine must not free the memory */
};

struct release {
  uintptr_t handle;
  stack_id creation_stack;
  stack_id release_stack;
  slot_id slot; /* its slot while the object is in use, or 0 */
  uint8_t kind;
  enum object_memory_state memory_state;
};

typedef void eviction_callback(const struct release* release, uint64_t release_number);

/* `on_eviction` is called for each evicted release whose `slot` is not 0. */
void quarantine_init(eviction_callback* on_eviction);

/* Frees the quarantined memory, without calling `on_eviction`. */
void quarantine_destroy(void);

/* Evicts the oldest release if the ring is full. Returns the number of a new release, which the caller must assign at
 * once. */
uint64_t quarantine_allocate_release(void);

/* `release_number` must be one of the latest QUARANTINE_CAPACITY. */
struct release* quarantine_get_release(uint64_t release_number);

/* Takes ownership of the memory of the object of `release`. Blocks from MPI_Alloc_mem are freed before their eviction,
 * oldest first, while their total size exceeds QUARANTINE_MEMORY_BYTES. */
void quarantine_defer_free(struct release* release);

/* Returns the newest release of `handle` if its object is no longer in use, and nullptr otherwise. */
struct release* quarantine_find_by_handle(uintptr_t handle);

#endif
