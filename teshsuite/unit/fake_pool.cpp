// Allocates each object separately, so that the sanitizers can check it. The pool's `slab` is an array of its objects.
#include <glib.h>

extern "C" {
#include "runtime/state/pool/object_pool.h"
}

void* object_pool_allocate_from_slab(object_pool* pool, size_t size)
{
  if (pool->slab == nullptr)
    pool->slab = reinterpret_cast<char*>(g_ptr_array_new_with_free_func(g_free));
  void* object = g_malloc0(size);
  g_ptr_array_add(reinterpret_cast<GPtrArray*>(pool->slab), object);
  return object;
}

void object_pool_destroy(object_pool* pool)
{
  if (pool->slab != nullptr)
    g_ptr_array_unref(reinterpret_cast<GPtrArray*>(pool->slab));
  *pool = {};
}
