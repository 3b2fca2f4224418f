#include "runtime/conformance/operators/operator.h"

#include "common/errors.h"
#include "runtime/conformance/datatypes/packing.h"
#include "runtime/conformance/environment/errors.h"
#include "runtime/objects/fortran_ids.h"

#include <errno.h>
#include <glib.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>

/* Above this size, a layout buffer is mapped, so that only the pages with data take memory. */
static constexpr int64_t MAX_ALLOCATED_BYTES = 1 << 20;
static constexpr int64_t LAYOUT_ALIGNMENT = 64;

static const struct object_class predefined_class = {KIND_OP};

#define PREDEFINED_OPERATOR(suffix)                                                                                    \
  [OPERATOR_##suffix] = {{OBJECT_MAGIC, 1, 1, 0, &predefined_class},                                                   \
                         OPERATOR_##suffix,                                                                            \
                         OPERATOR_##suffix < OPERATOR_REPLACE,                                                         \
                         .smpi_handle = (MPI_Op) & smpi_MPI_##suffix,                                                  \
                         .name = "MPI_" #suffix}

static struct reduction_operator predefined_operators[OPERATOR_USER] = {
    PREDEFINED_OPERATOR(SUM),     PREDEFINED_OPERATOR(MAX),   PREDEFINED_OPERATOR(MIN),    PREDEFINED_OPERATOR(PROD),
    PREDEFINED_OPERATOR(LAND),    PREDEFINED_OPERATOR(LOR),   PREDEFINED_OPERATOR(LXOR),   PREDEFINED_OPERATOR(BAND),
    PREDEFINED_OPERATOR(BOR),     PREDEFINED_OPERATOR(BXOR),  PREDEFINED_OPERATOR(MAXLOC), PREDEFINED_OPERATOR(MINLOC),
    PREDEFINED_OPERATOR(REPLACE), PREDEFINED_OPERATOR(NO_OP),
};

struct reduction_operator* operator_from_handle(MPI_Op handle)
{
  for (int code = 0; code < OPERATOR_USER; code++) {
    if (predefined_operators[code].smpi_handle == handle)
      return &predefined_operators[code];
  }
  return object_from_handle(KIND_OP, handle);
}

static const struct datatype* get_element(const struct datatype* type)
{
  return type->element_class != ELEMENT_NONE ? type : type->uniform_element;
}

bool operator_accepts_type(const struct reduction_operator* op, const struct datatype* type)
{
  if (op->code >= OPERATOR_REPLACE || type->size == 0)
    return true;
  return get_element(type) != nullptr && kernels_is_defined(op->code, get_element(type));
}

int operator_validate_reduction(const struct reduction_operator* op, const struct datatype* type)
{
  if (op->code == OPERATOR_REPLACE || op->code == OPERATOR_NO_OP)
    return errors_describe_error(MPI_ERR_OP, "op is %s, which only one-sided calls accept", op->name);
  if (!operator_accepts_type(op, type))
    return errors_describe_error(MPI_ERR_OP, "op is %s, which is not defined for the datatype", op->name);
  return MPI_SUCCESS;
}

/* `in` and `inout` are the origins of buffers in the layout of `type`. */
static void call_user_function(const struct reduction_operator* op, struct datatype* type, char* in, char* inout,
                               int64_t count)
{
  for (int64_t first = 0; first < count; first += INT_MAX) {
    int length = (int)MIN(count - first, INT_MAX);
    union {
      MPI_Datatype handle;
      MPI_Fint id;
    } argument = {datatype_get_handle(type)};
    if (op->is_fortran)
      argument.id = fortran_ids_get_id(KIND_DATATYPE, argument.handle);
    op->user_function(in + (first * type->extent), inout + (first * type->extent), &length, &argument.handle);
  }
}

/* Temporary memory with the layout of a datatype. */
struct layout_buffer {
  struct typed_buffer elements;
  void* memory;
  int64_t byte_count;
};

/* The memory covers the bounds as well as the data, since a user function may assign whole structs. */
static struct layout_buffer unpack_into_layout(struct datatype* type, const void* packed, int64_t count)
{
  int64_t last_origin = (count - 1) * type->extent;
  int64_t start = MIN(type->true_lower_bound, type->lower_bound) + MIN(last_origin, 0);
  int64_t end = MAX(type->true_lower_bound + type->true_extent, type->lower_bound + type->extent) + MAX(last_origin, 0);
  start &= -LAYOUT_ALIGNMENT;
  struct layout_buffer buffer = {.byte_count = end - start};
  buffer.memory = buffer.byte_count <= MAX_ALLOCATED_BYTES
                      ? g_aligned_alloc0(1, (size_t)buffer.byte_count, LAYOUT_ALIGNMENT)
                      : mmap(nullptr, (size_t)buffer.byte_count, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (buffer.memory == MAP_FAILED)
    fatal_error("cannot map %" PRId64 " bytes for the operands of a user-defined operator: %s", buffer.byte_count,
                g_strerror(errno));
  buffer.elements = (struct typed_buffer){(char*)((uintptr_t)buffer.memory - (uintptr_t)start), count, type};
  packing_unpack_bytes(buffer.elements, 0, count * type->size, packed);
  return buffer;
}

static void free_layout_buffer(struct layout_buffer buffer)
{
  if (buffer.byte_count <= MAX_ALLOCATED_BYTES)
    g_aligned_free(buffer.memory);
  else
    munmap(buffer.memory, (size_t)buffer.byte_count);
}

static void apply_user_function(const struct reduction_operator* op, struct datatype* type, const void* in, void* inout,
                                int64_t count)
{
  if (type->is_dense && type->true_lower_bound == 0) {
    call_user_function(op, type, (char*)in, inout, count);
    return;
  }
  struct layout_buffer operand = unpack_into_layout(type, in, count);
  struct layout_buffer result = unpack_into_layout(type, inout, count);
  call_user_function(op, type, operand.elements.address, result.elements.address, count);
  packing_pack_bytes(result.elements, 0, count * type->size, inout);
  free_layout_buffer(operand);
  free_layout_buffer(result);
}

void operator_apply_packed(const struct reduction_operator* op, struct datatype* type, const void* in, void* inout,
                           int64_t count)
{
  int64_t byte_count = count * type->size;
  if (byte_count == 0 || op->code == OPERATOR_NO_OP)
    return;
  if (op->code == OPERATOR_REPLACE)
    memmove(inout, in, (size_t)byte_count);
  else if (op->code == OPERATOR_USER)
    apply_user_function(op, type, in, inout, count);
  else
    kernels_apply_operator(op->code, get_element(type), in, inout, byte_count / get_element(type)->size);
}
