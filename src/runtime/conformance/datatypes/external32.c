/* In external32 each basic element is big-endian and has a fixed size, and a long double is IEEE 754 binary128. A
 * buffer is packed natively, and then converted along its signature. */
#include "runtime/conformance/datatypes/external32.h"

#include "runtime/conformance/datatypes/packing.h"
#include "runtime/conformance/datatypes/signature.h"
#include "runtime/conformance/datatypes/type_maps.h"
#include "runtime/objects/datatype_builder.h"
#include "runtime/objects/datatype_cursor.h"

#include <glib.h>
#include <limits.h>
#include <string.h>

static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN);

/* A basic element, or half of a complex one. */
struct scalar_format {
  size_t native_size;
  size_t external_size; /* at most `native_size` */
  bool is_signed;
  bool is_long_double;
};

static struct scalar_format get_scalar_format(const struct datatype* basic)
{
  enum element_class element_class = basic->element_class;
  size_t scalar_count = element_class == ELEMENT_COMPLEX || element_class == ELEMENT_LONG_DOUBLE_COMPLEX ? 2 : 1;
  return (struct scalar_format){(size_t)basic->size / scalar_count, (size_t)basic->external_size / scalar_count,
                                element_class == ELEMENT_SIGNED,
                                element_class == ELEMENT_LONG_DOUBLE || element_class == ELEMENT_LONG_DOUBLE_COMPLEX};
}

static void copy_reversed(unsigned char* destination, const unsigned char* source, size_t size)
{
  for (size_t i = 0; i < size; i++)
    destination[i] = source[size - 1 - i];
}

/* An integer that is narrower in external32 keeps its least significant bytes. */
static void encode_scalar(struct scalar_format format, const unsigned char* native, unsigned char* external)
{
  if (format.is_long_double) {
    long double value = 0;
    memcpy(&value, native, sizeof value);
    quad_float converted = value;
    copy_reversed(external, (const unsigned char*)&converted, sizeof converted);
  } else {
    copy_reversed(external, native, format.external_size);
  }
}

static void decode_scalar(struct scalar_format format, const unsigned char* external, unsigned char* native)
{
  enum { LONG_DOUBLE_VALUE_BYTES = __LDBL_MANT_DIG__ == 64 ? 10 : sizeof(long double) };
  memset(native, format.is_signed && external[0] > SCHAR_MAX ? UCHAR_MAX : 0, format.native_size);
  if (format.is_long_double) {
    quad_float value = 0;
    copy_reversed((unsigned char*)&value, external, sizeof value);
    long double converted = (long double)value;
    memcpy(native, &converted, LONG_DOUBLE_VALUE_BYTES);
  } else {
    copy_reversed(native, external, format.external_size);
  }
}

/* Converts `native_size` packed bytes of whole basic elements, in the direction that `is_encoding` selects. */
static void convert_elements(const struct datatype* type, unsigned char* native, int64_t native_size,
                             unsigned char* external, bool is_encoding)
{
  struct type_cursor cursor;
  type_cursor_init(&cursor, type, 0, native_size, LEAF_UNIFORM);
  for (struct type_block leaves; type_cursor_advance(&cursor, &leaves);) {
    struct scalar_format format = get_scalar_format(leaves.element->uniform_element);
    for (const unsigned char* end = native + leaves.size; native < end;) {
      if (is_encoding)
        encode_scalar(format, native, external);
      else
        decode_scalar(format, external, native);
      native += format.native_size;
      external += format.external_size;
    }
  }
  type_cursor_destroy(&cursor);
}

int64_t external32_get_size(const struct datatype* type)
{
  return type->external_size;
}

void external32_pack_buffer(struct typed_buffer source, void* packed)
{
  int64_t native_size = typed_buffer_get_size(source);
  g_autofree unsigned char* native = g_malloc((size_t)native_size);
  packing_pack_bytes(source, 0, native_size, native);
  convert_elements(source.type, native, native_size, packed, true);
}

int64_t external32_unpack_buffer(struct typed_buffer destination, const void* packed, int64_t byte_count)
{
  byte_count = MIN(byte_count, destination.count * destination.type->external_size);
  int64_t native_size =
      signature_convert_length(destination.type, byte_count, UNIT_EXTERNAL32_BYTES, UNIT_BYTES).length;
  g_autofree unsigned char* native = g_malloc((size_t)native_size);
  convert_elements(destination.type, native, native_size, (unsigned char*)packed, false);
  packing_unpack_bytes(destination, 0, native_size, native);
  return native_size;
}

/* A predefined type becomes its bytes, which need no alignment. */
static struct datatype* convert_predefined_type(struct datatype* type)
{
  if (type->size == 0)
    return object_ref(type);
  return datatype_create_strided(datatype_from_handle(MPI_BYTE),
                                 (struct strided_blocks){.length = type->external_size, .count = 1});
}

/* Repeats the constructor of `type` with the types that `file_types` maps its arguments to. */
static struct datatype* convert_derived_type(struct datatype* type, GHashTable* file_types)
{
  const struct type_contents* native = type->contents;
  struct type_contents* contents =
      type_contents_new(native->combiner, native->integer_count, native->address_count, native->type_count);
  memcpy(contents->integers, native->integers, (size_t)native->integer_count * sizeof(int));
  memcpy(contents->addresses, native->addresses, (size_t)native->address_count * sizeof(MPI_Aint));
  for (int64_t i = 0; i < native->type_count; i++)
    contents->types[i] = object_ref(g_hash_table_lookup(file_types, native->types[i]));
  struct datatype* file_type = type_maps_create_type(contents);
  return file_type != nullptr ? file_type : object_ref(type);
}

struct datatype* external32_create_file_type(struct datatype* type)
{
  g_autoptr(GHashTable) file_types = g_hash_table_new_full(nullptr, nullptr, nullptr, object_unref);
  g_autoptr(GPtrArray) stack = g_ptr_array_new();
  g_ptr_array_add(stack, type);
  while (stack->len > 0) {
    unsigned depth = stack->len;
    struct datatype* top = stack->pdata[depth - 1];
    bool is_converted = g_hash_table_contains(file_types, top);
    for (int64_t i = 0; !is_converted && !top->is_predefined && i < top->contents->type_count; i++) {
      if (!g_hash_table_contains(file_types, top->contents->types[i]))
        g_ptr_array_add(stack, top->contents->types[i]);
    }
    if (stack->len > depth)
      continue;
    if (!is_converted)
      g_hash_table_insert(file_types, top,
                          top->is_predefined ? convert_predefined_type(top) : convert_derived_type(top, file_types));
    g_ptr_array_remove_index(stack, depth - 1);
  }
  return object_ref(g_hash_table_lookup(file_types, type));
}
