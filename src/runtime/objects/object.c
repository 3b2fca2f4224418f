#include "runtime/objects/object.h"

#include <glib.h>

struct object_hooks object_hooks;

void* object_new(const struct object_class* object_class, size_t size)
{
  struct mpi_object* object = g_malloc0(size);
  *object = (struct mpi_object){OBJECT_MAGIC, .reference_count = 1, .object_class = object_class};
  return object;
}

void object_destroy(struct mpi_object* object)
{
  if (object->object_class->destroy != nullptr)
    object->object_class->destroy(object);
  if (UNLIKELY(object->properties != nullptr))
    object_hooks.free_properties(object);
  if (object_hooks.defer_free == nullptr || !object_hooks.defer_free(object))
    object_free_memory(object);
}

void object_free_memory(struct mpi_object* object)
{
  if (object->fortran_id != 0)
    object_hooks.release_fortran_id(object);
  object->magic = 0;
  if (object->object_class->free_memory != nullptr)
    object->object_class->free_memory(object);
  else
    g_free(object);
}
