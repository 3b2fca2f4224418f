#include "runtime/conformance/datatypes/signature.h"

static int64_t get_length(const struct datatype* type, enum signature_unit unit)
{
  if (unit == UNIT_BYTES)
    return type->size;
  return unit == UNIT_BASIC_ELEMENTS ? type->basic_count : type->external_size;
}

struct signature_prefix signature_convert_length(const struct datatype* type, int64_t length, enum signature_unit from,
                                                 enum signature_unit to)
{
  int64_t converted = 0;
  while (type->size != 0) {
    converted += length / get_length(type, from) * get_length(type, to);
    length %= get_length(type, from);
    if (length == 0 || type->blocks.count == 0)
      break;
    const struct datatype* element = type->blocks.element;
    for (int64_t i = 0; element == nullptr; i++) {
      struct type_block block = datatype_get_block(type, i);
      /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): without a common element, the blocks are listed */
      int64_t count = block.size / block.element->size;
      if (length < count * get_length(block.element, from)) {
        element = block.element;
      } else {
        length -= count * get_length(block.element, from);
        converted += count * get_length(block.element, to);
      }
    }
    type = element;
  }
  return (struct signature_prefix){converted, length == 0};
}
