#include "runtime/conformance/environment/properties.h"

#include "runtime/conformance/environment/error_handlers.h"
#include "runtime/conformance/environment/info.h"
#include "runtime/conformance/environment/property_storage.h"

void properties_inherit_errhandler(void* object, const void* parent)
{
  struct mpi_object* errhandler = error_handlers_find_assigned(parent);
  if (errhandler != nullptr)
    error_handlers_assign(object, errhandler);
}

int properties_copy_attributes(void* source, const void* handle, void* destination)
{
  const struct object_properties* properties = property_storage_find(source);
  if (properties == nullptr || properties->attributes.order.length == 0)
    return MPI_SUCCESS;
  object_ref(source);
  int error_code = attribute_list_copy_all(&properties->attributes, handle,
                                           &property_storage_get_or_create(destination)->attributes, destination);
  object_unref(source);
  return error_code;
}

int properties_delete_attributes(void* object, const void* handle)
{
  struct object_properties* properties = property_storage_find(object);
  if (properties == nullptr)
    return MPI_SUCCESS;
  object_ref(object);
  int error_code = attribute_list_delete_all(&properties->attributes, handle);
  object_unref(object);
  return error_code;
}

void properties_set_predefined_attribute(void* object, int keyval, MPI_Aint value)
{
  enum attribute_type type = keyval == MPI_WIN_SIZE ? ATTRIBUTE_AINT : ATTRIBUTE_INT;
  attribute_list_set_predefined(&property_storage_get_or_create(object)->attributes, keyval,
                                attribute_value_from_integer(keyval == MPI_WIN_BASE ? ATTRIBUTE_POINTER : type, value));
}

static const struct hints* get_hints(const void* object)
{
  static const struct hints no_hints;
  const struct object_properties* properties = property_storage_find(object);
  return properties != nullptr ? &properties->hints : &no_hints;
}

static void merge_hints(void* object, const struct hints* hints)
{
  if (hints != nullptr && hints_get_count(hints) != 0)
    hints_merge(&property_storage_get_or_create(object)->hints, hints);
}

void properties_merge_hints(void* object, MPI_Info info)
{
  merge_hints(object, info_get_hints(info));
}

void properties_copy_hints(const void* source, void* destination)
{
  merge_hints(destination, get_hints(source));
}

void properties_set_hint(void* object, const char* key, const char* value)
{
  hints_set_value(&property_storage_get_or_create(object)->hints, key, value);
}

const char* properties_get_hint(const void* object, const char* key)
{
  return hints_get_value(get_hints(object), key);
}

MPI_Info properties_publish_hints(const void* object)
{
  return info_publish_copy(get_hints(object));
}
