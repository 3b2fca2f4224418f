#include "runtime/state/pool/object_pool.h"

#include "common/errors.h"

#include <sys/mman.h>

/* LeakSanitizer does not scan mapped memory by default, and would report the blocks that pooled objects own. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
[[gnu::weak, gnu::visibility("default")]] void __lsan_register_root_region(const void* start, size_t size);
[[gnu::weak, gnu::visibility("default")]] void __lsan_unregister_root_region(const void* start, size_t size);
/* NOLINTEND(bugprone-reserved-identifier) */

static constexpr size_t SLAB_BYTES = 256 << 10;

void object_pool_destroy(struct object_pool* pool)
{
  while (pool->slab != nullptr) {
    char* slab = pool->slab;
    memcpy(&pool->slab, slab, sizeof pool->slab);
    if (__lsan_unregister_root_region != nullptr)
      __lsan_unregister_root_region(slab, SLAB_BYTES);
    munmap(slab, SLAB_BYTES);
  }
  *pool = (struct object_pool){};
}

/* Blocks from malloc would be interleaved with SMPI's requests, and reduce the cache locality of its scans of them. */
[[gnu::noinline]] void* object_pool_allocate_from_slab(struct object_pool* pool, size_t size)
{
  if (pool->available_bytes < size) {
    char* slab = mmap(nullptr, SLAB_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (slab == MAP_FAILED)
      abort_out_of_memory();
    if (__lsan_register_root_region != nullptr)
      __lsan_register_root_region(slab, SLAB_BYTES);
    memcpy(slab, &pool->slab, sizeof pool->slab);
    pool->slab = slab;
    pool->available_bytes = SLAB_BYTES - sizeof pool->slab;
  }
  pool->available_bytes -= size;
  return pool->slab + sizeof pool->slab + pool->available_bytes;
}
