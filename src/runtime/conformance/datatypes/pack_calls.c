#include "runtime/conformance/datatypes/pack_calls.h"

#include "runtime/conformance/datatypes/arguments.h"
#include "runtime/conformance/datatypes/external32.h"
#include "runtime/conformance/datatypes/packing.h"
#include "runtime/intercept/pipeline.h"

#include <string.h>

/* The names of the parameters in one direction. */
struct parameter_names {
  const char* packed;
  const char* capacity;
};

static const struct parameter_names PACK_NAMES = {"outbuf", "outsize"};
static const struct parameter_names UNPACK_NAMES = {"inbuf", "insize"};

struct packed_range {
  const void* buffer;
  int64_t capacity;
  int64_t position;
  int64_t element_size;
};

static int check_range(int count, struct packed_range range, const struct parameter_names* names)
{
  RETURN_IF_ERROR(arguments_check_count(range.capacity, names->capacity));
  if (range.position < 0)
    return errors_describe_error(MPI_ERR_ARG, "position is %lld, which is negative", (long long)range.position);
  int64_t size = 0;
  if (__builtin_mul_overflow(count, range.element_size, &size) || (size != 0 && size > range.capacity - range.position))
    return errors_describe_error(
        MPI_ERR_TRUNCATE, "%s is %lld, too small for %d elements of %lld bytes at position %lld", names->capacity,
        (long long)range.capacity, count, (long long)range.element_size, (long long)range.position);
  if (size != 0 && range.buffer == nullptr)
    return errors_describe_error(MPI_ERR_BUFFER, "%s is a null pointer", names->packed);
  return MPI_SUCCESS;
}

static int pack_native(const void* input, int count, MPI_Datatype type, void* packed, int capacity, int* position,
                       [[maybe_unused]] MPI_Comm comm)
{
  struct typed_buffer buffer = typed_buffer_from_arguments(input, count, type);
  RETURN_IF_ERROR(
      check_range(count, (struct packed_range){packed, capacity, *position, buffer.type->size}, &PACK_NAMES));
  int start = *position;
  packing_pack_bytes(buffer, 0, typed_buffer_get_size(buffer), (char*)packed + start);
  *position = start + (int)typed_buffer_get_size(buffer);
  return MPI_SUCCESS;
}

static int unpack_native(const void* packed, int capacity, int* position, void* output, int count, MPI_Datatype type,
                         [[maybe_unused]] MPI_Comm comm)
{
  struct typed_buffer buffer = typed_buffer_from_arguments(output, count, type);
  RETURN_IF_ERROR(
      check_range(count, (struct packed_range){packed, capacity, *position, buffer.type->size}, &UNPACK_NAMES));
  int start = *position;
  packing_unpack_bytes(buffer, 0, typed_buffer_get_size(buffer), (const char*)packed + start);
  *position = start + (int)typed_buffer_get_size(buffer);
  return MPI_SUCCESS;
}

/* Returns MPI_UNDEFINED if the product overflows. */
static int64_t multiply_size(int count, int64_t element_size)
{
  int64_t size = 0;
  return __builtin_mul_overflow(count, element_size, &size) ? MPI_UNDEFINED : size;
}

static int get_native_size(int count, MPI_Datatype type, [[maybe_unused]] MPI_Comm comm, int* size)
{
  *size = arguments_narrow_count(multiply_size(count, datatype_from_handle(type)->size));
  return MPI_SUCCESS;
}

static int check_representation(const char* representation)
{
  if (strcmp(representation, "external32") != 0)
    return errors_describe_error(MPI_ERR_UNSUPPORTED_DATAREP, "datarep is \"%s\", and not \"external32\"",
                                 representation);
  return MPI_SUCCESS;
}

static int pack_external(const char* representation, const void* input, int count, MPI_Datatype type, void* packed,
                         MPI_Aint capacity, MPI_Aint* position)
{
  RETURN_IF_ERROR(check_representation(representation));
  struct typed_buffer buffer = typed_buffer_from_arguments(input, count, type);
  struct packed_range range = {packed, capacity, *position, buffer.type->external_size};
  RETURN_IF_ERROR(check_range(count, range, &PACK_NAMES));
  external32_pack_buffer(buffer, (char*)packed + range.position);
  *position = range.position + count * range.element_size;
  return MPI_SUCCESS;
}

static int unpack_external(const char* representation, const void* packed, MPI_Aint capacity, MPI_Aint* position,
                           void* output, int count, MPI_Datatype type)
{
  RETURN_IF_ERROR(check_representation(representation));
  struct typed_buffer buffer = typed_buffer_from_arguments(output, count, type);
  struct packed_range range = {packed, capacity, *position, buffer.type->external_size};
  RETURN_IF_ERROR(check_range(count, range, &UNPACK_NAMES));
  external32_unpack_buffer(buffer, (const char*)packed + range.position, count * range.element_size);
  *position = range.position + count * range.element_size;
  return MPI_SUCCESS;
}

static int get_external_size(const char* representation, int count, MPI_Datatype type, MPI_Aint* size)
{
  RETURN_IF_ERROR(check_representation(representation));
  *size = multiply_size(count, datatype_from_handle(type)->external_size);
  return MPI_SUCCESS;
}

void pack_calls_install(void)
{
  PIPELINE_IMPLEMENT(Pack, pack_native);
  PIPELINE_IMPLEMENT(Unpack, unpack_native);
  PIPELINE_IMPLEMENT(Pack_size, get_native_size);
  pipeline_set_implementation(CALL_Pack_external, (function)pack_external);
  pipeline_set_implementation(CALL_Unpack_external, (function)unpack_external);
  pipeline_set_implementation(CALL_Pack_external_size, (function)get_external_size);
}
