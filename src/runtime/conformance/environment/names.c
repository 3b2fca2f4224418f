#include "runtime/conformance/environment/names.h"

#include "runtime/conformance/environment/property_storage.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/objects/communicator.h"
#include "runtime/objects/datatype.h"

#include <string.h>

/* Trailing spaces are not significant. */
static int set_name([[maybe_unused]] const void* object_handle, const char* name)
{
  struct object_properties* properties =
      property_storage_get_or_create(property_storage_get_argument(call_get_current()));
  size_t length = strnlen(name, MPI_MAX_OBJECT_NAME - 1);
  while (length > 0 && name[length - 1] == ' ')
    length--;
  g_free(properties->name);
  properties->name = g_strndup(name, length);
  return MPI_SUCCESS;
}

static const char* get_default_name(const struct mpi_object* object)
{
  if (object == &communicator_get_world()->object)
    return "MPI_COMM_WORLD";
  if ((const void*)object == communicator_find_self())
    return "MPI_COMM_SELF";
  const struct datatype* type = object_from_handle(KIND_DATATYPE, object);
  return type != nullptr && type->name != nullptr ? type->name : "";
}

static int get_name([[maybe_unused]] const void* object_handle, char* name, int* length)
{
  const struct mpi_object* object = property_storage_get_argument(call_get_current());
  const struct object_properties* properties = property_storage_find(object);
  bool is_named = properties != nullptr && properties->name != nullptr;
  *length = (int)g_strlcpy(name, is_named ? properties->name : get_default_name(object), MPI_MAX_OBJECT_NAME);
  return MPI_SUCCESS;
}

void names_init(void)
{
  pipeline_set_implementation(CALL_Comm_set_name, (function)set_name);
  pipeline_set_implementation(CALL_Type_set_name, (function)set_name);
  pipeline_set_implementation(CALL_Win_set_name, (function)set_name);
  pipeline_set_implementation(CALL_Comm_get_name, (function)get_name);
  pipeline_set_implementation(CALL_Type_get_name, (function)get_name);
  pipeline_set_implementation(CALL_Win_get_name, (function)get_name);
}
