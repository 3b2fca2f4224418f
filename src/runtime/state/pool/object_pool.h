/* Allocates objects of one size from mapped slabs, and reuses them through a free list, so that the steady state
 * allocates no memory. */
#ifndef SMPI_LEAKS_POOL_OBJECT_POOL_H
#define SMPI_LEAKS_POOL_OBJECT_POOL_H

#include <glib.h>
#include <string.h>

/* A zeroed struct is an empty pool. */
struct object_pool {
  void* free_list;        /* linked through the first machine word of each object */
  char* slab;             /* the newest slab, or nullptr; its first machine word points to the previous one */
  size_t available_bytes; /* in `slab` */
};

/* Unmaps all objects of `pool`, and leaves it empty. The caller must have freed what they own. */
void object_pool_destroy(struct object_pool* pool);

/* The slow path of object_pool_allocate. */
void* object_pool_allocate_from_slab(struct object_pool* pool, size_t size);

/* `size` must be the same in all calls for `pool`. A new object is zeroed. A reused one retains its content, except for
 * its first machine word. */
static inline void* object_pool_allocate(struct object_pool* pool, size_t size)
{
  void* object = pool->free_list;
  if (object == nullptr)
    return object_pool_allocate_from_slab(pool, size);
  memcpy(&pool->free_list, object, sizeof pool->free_list);
  return object;
}

static inline void object_pool_free(struct object_pool* pool, void* object)
{
  memcpy(object, &pool->free_list, sizeof pool->free_list);
  pool->free_list = object;
}

#endif
