#include "runtime/conformance/datatypes/queries.h"

#include "runtime/conformance/datatypes/arguments.h"
#include "runtime/conformance/datatypes/signature.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/objects/status.h"

static int get_size(MPI_Datatype handle, int* size)
{
  *size = arguments_narrow_count(datatype_from_handle(handle)->size);
  return MPI_SUCCESS;
}

static int get_large_size(MPI_Datatype handle, MPI_Count* size)
{
  *size = datatype_from_handle(handle)->size;
  return MPI_SUCCESS;
}

static int get_lower_bound(MPI_Datatype handle, MPI_Aint* displacement)
{
  *displacement = datatype_from_handle(handle)->lower_bound;
  return MPI_SUCCESS;
}

static int get_upper_bound(MPI_Datatype handle, MPI_Aint* displacement)
{
  const struct datatype* type = datatype_from_handle(handle);
  *displacement = type->lower_bound + type->extent;
  return MPI_SUCCESS;
}

static int get_extent(MPI_Datatype handle, MPI_Aint* extent)
{
  *extent = datatype_from_handle(handle)->extent;
  return MPI_SUCCESS;
}

static int get_bounds(MPI_Datatype handle, MPI_Aint* lb, MPI_Aint* extent)
{
  *lb = datatype_from_handle(handle)->lower_bound;
  return get_extent(handle, extent);
}

static int get_large_bounds(MPI_Datatype handle, MPI_Count* lb, MPI_Count* extent)
{
  const struct datatype* type = datatype_from_handle(handle);
  *lb = type->lower_bound;
  *extent = type->extent;
  return MPI_SUCCESS;
}

static int get_true_bounds(MPI_Datatype handle, MPI_Aint* true_lb, MPI_Aint* true_extent)
{
  const struct datatype* type = datatype_from_handle(handle);
  *true_lb = type->true_lower_bound;
  *true_extent = type->true_extent;
  return MPI_SUCCESS;
}

static int get_large_true_bounds(MPI_Datatype handle, MPI_Count* true_lb, MPI_Count* true_extent)
{
  const struct datatype* type = datatype_from_handle(handle);
  *true_lb = type->true_lower_bound;
  *true_extent = type->true_extent;
  return MPI_SUCCESS;
}

static int get_envelope(MPI_Datatype handle, int* num_integers, int* num_addresses, int* num_datatypes, int* combiner)
{
  static const struct type_contents named = {MPI_COMBINER_NAMED};
  const struct datatype* type = datatype_from_handle(handle);
  const struct type_contents* contents = type->contents != nullptr ? type->contents : &named;
  *num_integers = arguments_narrow_count(contents->integer_count);
  *num_addresses = (int)contents->address_count;
  *num_datatypes = (int)contents->type_count;
  *combiner = contents->combiner;
  return MPI_SUCCESS;
}

/* `name` completes the names of the parameters max_* and array_of_*. */
static int check_capacity(const void* array, int capacity, int64_t count, const char* name)
{
  if (capacity < count)
    return errors_describe_error(MPI_ERR_ARG, "max_%s is %d, but the datatype has %lld", name, capacity,
                                 (long long)count);
  if (array == nullptr && count != 0)
    return errors_describe_error(MPI_ERR_ARG, "array_of_%s is a null pointer", name);
  return MPI_SUCCESS;
}

/* Each derived type is returned as a new object, so that freeing it affects no other handle. */
static int get_contents(MPI_Datatype handle, int max_integers, int max_addresses, int max_types, int* integers,
                        MPI_Aint* addresses, MPI_Datatype* types)
{
  const struct datatype* type = datatype_from_handle(handle);
  const struct type_contents* contents = type->contents;
  if (contents == nullptr)
    return errors_describe_error(MPI_ERR_TYPE, "datatype is %s, which has no contents", type->name);
  RETURN_IF_ERROR(check_capacity(integers, max_integers, contents->integer_count, "integers"));
  RETURN_IF_ERROR(check_capacity(addresses, max_addresses, contents->address_count, "addresses"));
  RETURN_IF_ERROR(check_capacity(types, max_types, contents->type_count, "datatypes"));
  for (int64_t i = 0; i < contents->integer_count; i++)
    integers[i] = contents->integers[i];
  for (int64_t i = 0; i < contents->address_count; i++)
    addresses[i] = contents->addresses[i];
  for (int64_t i = 0; i < contents->type_count; i++) {
    struct datatype* component = contents->types[i];
    types[i] = component->is_predefined ? component->handle : object_publish_handle(datatype_clone(component));
  }
  return MPI_SUCCESS;
}

static int get_address(const void* location, MPI_Aint* address)
{
  *address = location == MPI_BOTTOM ? 0 : (MPI_Aint)location;
  return MPI_SUCCESS;
}

static MPI_Aint add_address(MPI_Aint base, MPI_Aint displacement)
{
  return (MPI_Aint)((uintptr_t)base + (uintptr_t)displacement);
}

static MPI_Aint subtract_addresses(MPI_Aint first, MPI_Aint second)
{
  return (MPI_Aint)((uintptr_t)first - (uintptr_t)second);
}

static int get_count(const MPI_Status* status, MPI_Datatype handle, int* count)
{
  int64_t size = datatype_from_handle(handle)->size;
  int64_t byte_count = status_get_byte_count(status);
  if (size == 0)
    *count = byte_count == 0 ? 0 : MPI_UNDEFINED;
  else
    *count = byte_count % size == 0 ? arguments_narrow_count(byte_count / size) : MPI_UNDEFINED;
  return MPI_SUCCESS;
}

static int64_t count_basic_elements(const MPI_Status* status, MPI_Datatype handle)
{
  struct signature_prefix prefix = signature_convert_length(datatype_from_handle(handle), status_get_byte_count(status),
                                                            UNIT_BYTES, UNIT_BASIC_ELEMENTS);
  return prefix.is_exact ? prefix.length : MPI_UNDEFINED;
}

static int get_elements(const MPI_Status* status, MPI_Datatype handle, int* count)
{
  *count = arguments_narrow_count(count_basic_elements(status, handle));
  return MPI_SUCCESS;
}

static int get_large_elements(const MPI_Status* status, MPI_Datatype handle, MPI_Count* count)
{
  *count = count_basic_elements(status, handle);
  return MPI_SUCCESS;
}

static int set_large_elements(MPI_Status* status, MPI_Datatype handle, MPI_Count count)
{
  RETURN_IF_ERROR(arguments_check_count(count, "count"));
  const struct datatype* type = datatype_from_handle(handle);
  if (type->size != 0 &&
      count / type->basic_count > (INT64_MAX - (count % type->basic_count != 0 ? type->size : 0)) / type->size)
    return errors_describe_error(MPI_ERR_COUNT, "count is %lld, whose size exceeds the range of MPI_Count", count);
  status_set_byte_count(status, signature_convert_length(type, count, UNIT_BASIC_ELEMENTS, UNIT_BYTES).length);
  return MPI_SUCCESS;
}

static int set_elements(MPI_Status* status, MPI_Datatype handle, int count)
{
  return set_large_elements(status, handle, count);
}

void queries_install_calls(void)
{
  PIPELINE_IMPLEMENT(Type_size, get_size);
  PIPELINE_IMPLEMENT(Type_size_x, get_large_size);
  PIPELINE_IMPLEMENT(Type_lb, get_lower_bound);
  PIPELINE_IMPLEMENT(Type_ub, get_upper_bound);
  PIPELINE_IMPLEMENT(Type_extent, get_extent);
  PIPELINE_IMPLEMENT(Type_get_extent, get_bounds);
  PIPELINE_IMPLEMENT(Type_get_extent_x, get_large_bounds);
  PIPELINE_IMPLEMENT(Type_get_true_extent, get_true_bounds);
  PIPELINE_IMPLEMENT(Type_get_true_extent_x, get_large_true_bounds);
  PIPELINE_IMPLEMENT(Type_get_envelope, get_envelope);
  PIPELINE_IMPLEMENT(Type_get_contents, get_contents);
  PIPELINE_IMPLEMENT(Address, get_address);
  PIPELINE_IMPLEMENT(Get_address, get_address);
  PIPELINE_IMPLEMENT(Aint_add, add_address);
  PIPELINE_IMPLEMENT(Aint_diff, subtract_addresses);
  PIPELINE_IMPLEMENT(Get_count, get_count);
  pipeline_set_implementation(CALL_Get_elements, (function)get_elements);
  pipeline_set_implementation(CALL_Get_elements_x, (function)get_large_elements);
  PIPELINE_IMPLEMENT(Status_set_elements, set_elements);
  PIPELINE_IMPLEMENT(Status_set_elements_x, set_large_elements);
}
