#include "runtime/lifecycle/emergency_heap.h"

#include "runtime/loader/rebind.h"

#include <errno.h>
#include <malloc.h>
#include <stdckdint.h>
#include <string.h>
#include <sys/mman.h>

enum { RESERVED_BYTES = 48 << 20, HEADER_BYTES = 16 };

static constexpr size_t MAX_ARENA_BYTES = (size_t)16 << 30;

static struct {
  void* reservation;
  char* arena;
  size_t arena_size;
  size_t used_bytes;
  function hook_original; /* never called, but a hook is installed only if its original is not nullptr */
} heap;

static void* map_pages(size_t size, int access)
{
  void* pages = mmap(nullptr, size, access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return pages == MAP_FAILED ? nullptr : pages;
}

void emergency_heap_init(void)
{
  heap.reservation = map_pages(RESERVED_BYTES, PROT_NONE);
}

/* Returns a zeroed block, or nullptr. The machine word before it holds `size`. */
static void* allocate_block(size_t size, size_t alignment)
{
  size_t padded_size = size + alignment + HEADER_BYTES;
  size_t start =
      size < heap.arena_size ? __atomic_fetch_add(&heap.used_bytes, padded_size, __ATOMIC_RELAXED) : heap.arena_size;
  if (start + padded_size > heap.arena_size)
    return nullptr;
  size_t* block = (size_t*)(((uintptr_t)heap.arena + start + HEADER_BYTES + alignment - 1) & ~(alignment - 1));
  block[-1] = size;
  return block;
}

static void* emergency_malloc(size_t size)
{
  return allocate_block(size, HEADER_BYTES);
}

static void* emergency_calloc(size_t count, size_t size)
{
  return ckd_mul(&size, count, size) ? nullptr : emergency_malloc(size);
}

static int emergency_posix_memalign(void** block, size_t alignment, size_t size)
{
  *block = allocate_block(size, MAX(alignment, HEADER_BYTES));
  return *block == nullptr ? ENOMEM : 0;
}

static void* emergency_realloc(void* old_block, size_t size)
{
  void* block = emergency_malloc(size);
  if (block != nullptr && old_block != nullptr) {
    size_t old_size = (uintptr_t)old_block - (uintptr_t)heap.arena < heap.arena_size ? ((size_t*)old_block)[-1]
                                                                                     : malloc_usable_size(old_block);
    memcpy(block, old_block, MIN(size, old_size));
  }
  return block;
}

static void emergency_free([[maybe_unused]] void* block) {}

void emergency_heap_replace_malloc(void)
{
  heap.hook_original = (function)emergency_free;
  static const struct hook hooks[] = {{"calloc", &heap.hook_original, {(function)emergency_calloc}},
                                      {"free", &heap.hook_original, {(function)emergency_free}},
                                      {"malloc", &heap.hook_original, {(function)emergency_malloc}},
                                      {"posix_memalign", &heap.hook_original, {(function)emergency_posix_memalign}},
                                      {"realloc", &heap.hook_original, {(function)emergency_realloc}}};
  if (heap.reservation != nullptr)
    munmap(heap.reservation, RESERVED_BYTES);
  /* Half of the available address space is left for the files that the report maps. */
  for (size_t size = MAX_ARENA_BYTES; heap.arena == nullptr && size >= RESERVED_BYTES / 4; size /= 2) {
    heap.arena = map_pages(size, PROT_READ | PROT_WRITE);
    heap.arena_size = size / 2;
  }
  if (heap.arena != nullptr) {
    munmap(heap.arena + heap.arena_size, heap.arena_size);
    rebind_force_hooks(hooks, G_N_ELEMENTS(hooks));
  }
}
