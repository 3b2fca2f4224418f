#include "runtime/checks/handles/quarantine.h"

#include "common/branch_hints.h"
#include "report/model/kinds.h"
#include "runtime/objects/object.h"

#include <malloc.h>
#include <stdlib.h>

static constexpr uint64_t PREFETCH_DISTANCE = 8;
static constexpr size_t PREFETCHED_BYTES = 320;
static constexpr size_t CACHE_LINE_BYTES = 64;

static struct quarantine {
  uint64_t release_count; /* the number of releases so far, including the evicted ones */
  eviction_callback* on_eviction;
  size_t memory_bytes;            /* the total size of the quarantined blocks from MPI_Alloc_mem */
  uint64_t oldest_memory_release; /* no release with a lower number has such a block */
  GHashTable* by_handle;
  uint64_t indexed_count; /* `by_handle` contains the releases with lower numbers */
  struct release ring[QUARANTINE_CAPACITY];
} quarantine;

void quarantine_init(eviction_callback* on_eviction)
{
  quarantine.release_count = 0;
  quarantine.on_eviction = on_eviction;
  quarantine.oldest_memory_release = 0;
  quarantine.by_handle = g_hash_table_new(nullptr, nullptr);
  quarantine.indexed_count = 0;
}

struct release* quarantine_get_release(uint64_t release_number)
{
  return &quarantine.ring[release_number % QUARANTINE_CAPACITY];
}

static uint64_t get_oldest_release_number(void)
{
  return quarantine.release_count - MIN(quarantine.release_count, QUARANTINE_CAPACITY);
}

static void free_object_memory(struct release* release)
{
  if (release->memory_state != OBJECT_MEMORY_QUARANTINED)
    return;
  release->memory_state = OBJECT_MEMORY_DISOWNED;
  if (LIKELY(release->kind != KIND_MEMORY)) {
    object_free_memory((struct mpi_object*)release->handle);
    return;
  }
  quarantine.memory_bytes -= malloc_usable_size((void*)release->handle);
  free((void*)release->handle);
}

void quarantine_destroy(void)
{
  for (uint64_t number = get_oldest_release_number(); number < quarantine.release_count; number++)
    free_object_memory(quarantine_get_release(number));
  g_clear_pointer(&quarantine.by_handle, g_hash_table_unref);
}

/* Retains the entry if it belongs to a newer release of the same handle. */
[[gnu::noinline]] static void remove_from_index(const struct release* release)
{
  if (g_hash_table_lookup(quarantine.by_handle, (void*)release->handle) == release)
    g_hash_table_remove(quarantine.by_handle, (void*)release->handle);
}

uint64_t quarantine_allocate_release(void)
{
  uint64_t release_number = quarantine.release_count++;
  if (UNLIKELY(release_number < QUARANTINE_CAPACITY))
    return release_number;
  struct release* oldest = quarantine_get_release(release_number);
  if (UNLIKELY(release_number - QUARANTINE_CAPACITY < quarantine.indexed_count))
    remove_from_index(oldest);
  if (oldest->slot != 0)
    quarantine.on_eviction(oldest, release_number - QUARANTINE_CAPACITY);
  if (oldest->memory_state == OBJECT_MEMORY_QUARANTINED) {
    /* malloc reuses each freed block at once, and after its time in the ring the block is no longer in the CPU caches.
     */
    uintptr_t header = quarantine_get_release(release_number + PREFETCH_DISTANCE)->handle - sizeof(size_t);
#pragma GCC unroll 8
    for (size_t offset = 0; offset <= PREFETCHED_BYTES; offset += CACHE_LINE_BYTES)
      __builtin_prefetch((const void*)(header + offset), 1);
    free_object_memory(oldest);
  }
  return release_number;
}

[[gnu::noinline]] static void enforce_memory_limit(struct release* newest)
{
  /* A very large block would evict all others. Shrinking it in place reserves its address at the cost of one page. */
  void* block = (void*)newest->handle;
  if (malloc_usable_size(block) > QUARANTINE_MEMORY_BYTES / 4)
    block = realloc(block, 1); /* NOLINT(bugprone-suspicious-realloc-usage): shrinking does not fail in glibc */
  if ((uintptr_t)block != newest->handle) {
    newest->memory_state = OBJECT_MEMORY_DISOWNED;
    free(block);
    return;
  }
  quarantine.memory_bytes += malloc_usable_size(block);
  for (quarantine.oldest_memory_release = MAX(quarantine.oldest_memory_release, get_oldest_release_number());
       quarantine.memory_bytes > QUARANTINE_MEMORY_BYTES;) {
    struct release* release = quarantine_get_release(quarantine.oldest_memory_release++);
    if (release->kind == KIND_MEMORY)
      free_object_memory(release);
  }
}

void quarantine_defer_free(struct release* release)
{
  release->memory_state = OBJECT_MEMORY_QUARANTINED;
  release->slot = 0;
  if (UNLIKELY(release->kind == KIND_MEMORY))
    enforce_memory_limit(release);
}

static void update_index(void)
{
  for (quarantine.indexed_count = MAX(quarantine.indexed_count, get_oldest_release_number());
       quarantine.indexed_count < quarantine.release_count; quarantine.indexed_count++) {
    struct release* release = quarantine_get_release(quarantine.indexed_count);
    g_hash_table_insert(quarantine.by_handle, (void*)release->handle, release);
  }
}

struct release* quarantine_find_by_handle(uintptr_t handle)
{
  update_index();
  struct release* release = g_hash_table_lookup(quarantine.by_handle, (void*)handle);
  return release != nullptr && release->memory_state != OBJECT_MEMORY_IN_USE ? release : nullptr;
}
