/* The lifetime of a datatype. */
#include "runtime/objects/datatype.h"

#include "runtime/simgrid/transport_types.h"
#include "runtime/state/bytes/byte_set.h"

#include <glib.h>

enum { MAX_RELEASE_DEPTH = 16 };

static struct {
  int depth;
  GSList* deferred; /* references that are released once the recursion has returned */
} releases;

static void release_component(struct datatype* type)
{
  if (UNLIKELY(releases.depth == MAX_RELEASE_DEPTH)) {
    releases.deferred = g_slist_prepend(releases.deferred, type);
    return;
  }
  releases.depth++;
  object_unref(type);
  while (releases.depth == 1 && UNLIKELY(releases.deferred != nullptr)) {
    type = releases.deferred->data;
    releases.deferred = g_slist_delete_link(releases.deferred, releases.deferred);
    object_unref(type);
  }
  releases.depth--;
}

static void destroy_datatype(struct mpi_object* object)
{
  struct datatype* type = (struct datatype*)object;
  if (type->transport_type != nullptr)
    transport_type_unref(type->transport_type);
  if (type->bytes != nullptr) {
    byte_set_clear(type->bytes);
    g_free(type->bytes);
  }
  if (type->owns_list) {
    for (int64_t i = 0; type->blocks.element == nullptr && i < type->blocks.count; i++)
      release_component(type->blocks.list[i].element);
    g_free(type->blocks.list);
  }
  if (!type->is_clone)
    type_contents_free(type->contents);
  release_component(type->base);
}

static const struct object_class datatype_class = {KIND_DATATYPE, destroy_datatype};

struct datatype* datatype_new(void)
{
  struct datatype* type = object_new(&datatype_class, sizeof *type);
  type->handle = (MPI_Datatype)type;
  type->alignment = 1;
  type->is_dense = type->is_contiguous = type->is_flat = true;
  return type;
}

struct datatype* datatype_clone(struct datatype* type)
{
  struct datatype* clone = datatype_new();
  struct mpi_object header = clone->object;
  *clone = *type;
  clone->object = header;
  clone->handle = (MPI_Datatype)clone;
  clone->transport_type = nullptr;
  clone->bytes = nullptr;
  clone->is_clone = true;
  clone->owns_list = false;
  clone->base = object_ref(type);
  return clone;
}

struct type_contents* type_contents_new(int combiner, int64_t integer_count, int64_t address_count, int64_t type_count)
{
  struct type_contents* contents =
      g_malloc(sizeof *contents + (size_t)integer_count * sizeof(int) + (size_t)address_count * sizeof(MPI_Aint) +
               (size_t)type_count * sizeof(struct datatype*));
  *contents = (struct type_contents){combiner, integer_count, address_count, type_count};
  contents->addresses = (MPI_Aint*)(contents + 1);
  contents->types = (struct datatype**)(contents->addresses + address_count);
  contents->integers = (int*)(contents->types + type_count);
  return contents;
}

void type_contents_free(struct type_contents* contents)
{
  for (int64_t i = 0; contents != nullptr && i < contents->type_count; i++)
    release_component(contents->types[i]);
  g_free(contents);
}
