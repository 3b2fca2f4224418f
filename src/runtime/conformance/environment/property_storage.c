#include "runtime/conformance/environment/property_storage.h"

#include "runtime/objects/communicator.h"
#include "runtime/objects/datatype.h"

static struct {
  GHashTable** predefined_types; /* by world rank: the properties of each datatype, or nullptr */
  int rank_count;
} storage;

static void free_properties(void* data)
{
  struct object_properties* properties = data;
  g_free(properties->name);
  object_unref(properties->errhandler);
  attribute_list_clear(&properties->attributes);
  hints_clear(&properties->hints);
  g_free(properties);
}

static void free_object_properties(struct mpi_object* object)
{
  g_clear_pointer(&object->properties, free_properties);
}

void property_storage_init(int rank_count)
{
  storage.predefined_types = g_new0(GHashTable*, rank_count);
  storage.rank_count = rank_count;
  object_hooks.free_properties = free_object_properties;
}

void property_storage_destroy(void)
{
  for (int world_rank = 0; world_rank < storage.rank_count; world_rank++)
    g_clear_pointer(&storage.predefined_types[world_rank], g_hash_table_unref);
  g_free(storage.predefined_types);
  storage = (typeof(storage)){};
}

static bool is_predefined_type(const struct mpi_object* object)
{
  return object->object_class->kind == KIND_DATATYPE && ((const struct datatype*)object)->is_predefined;
}

static GHashTable** get_rank_table(void)
{
  return &storage.predefined_types[ranks_get_running()->world_rank];
}

struct object_properties* property_storage_find(const void* object)
{
  if (!is_predefined_type(object))
    return ((const struct mpi_object*)object)->properties;
  return *get_rank_table() == nullptr ? nullptr : g_hash_table_lookup(*get_rank_table(), object);
}

struct object_properties* property_storage_get_or_create(void* object)
{
  struct object_properties* properties = property_storage_find(object);
  if (properties != nullptr)
    return properties;
  properties = g_new0(struct object_properties, 1);
  if (!is_predefined_type(object))
    return ((struct mpi_object*)object)->properties = properties;
  if (*get_rank_table() == nullptr)
    *get_rank_table() = g_hash_table_new_full(nullptr, nullptr, nullptr, free_properties);
  g_hash_table_insert(*get_rank_table(), object, properties);
  return properties;
}

static int compare_addresses(const void* first, const void* second)
{
  return ((uintptr_t)first > (uintptr_t)second) - ((uintptr_t)first < (uintptr_t)second);
}

GList* property_storage_list_predefined_types(void)
{
  return *get_rank_table() == nullptr ? nullptr
                                      : g_list_sort(g_hash_table_get_keys(*get_rank_table()), compare_addresses);
}

struct mpi_object* property_storage_get_argument(const struct call* call)
{
  void* handle = (void*)call->arguments[1];
  if (call_has_parameter(call, P_COMM))
    return &communicator_from_handle(handle)->object;
  return call_has_parameter(call, P_TYPE) ? &datatype_from_handle(handle)->object : handle;
}

const void* property_storage_get_handle(const struct mpi_object* object)
{
  if (object != nullptr && object->object_class->kind == KIND_COMMUNICATOR)
    return communicator_get_handle((const struct communicator*)object);
  return object != nullptr && is_predefined_type(object) ? (void*)datatype_get_handle((const struct datatype*)object)
                                                         : object;
}
