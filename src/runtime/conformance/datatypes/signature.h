/* Converts between the measures of a prefix of a type signature. */
#ifndef SMPI_LEAKS_DATATYPES_SIGNATURE_H
#define SMPI_LEAKS_DATATYPES_SIGNATURE_H

#include "runtime/objects/datatype.h"

enum signature_unit { UNIT_BYTES, UNIT_BASIC_ELEMENTS, UNIT_EXTERNAL32_BYTES };

struct signature_prefix {
  int64_t length;
  bool is_exact; /* false if the given length ends within a basic element, which is then omitted */
};

/* Returns the length in the unit `to` of the first `length` units `from` of an unbounded array of `type`. The time is
 * proportional to the arguments of the constructors, and does not depend on `length`. */
struct signature_prefix signature_convert_length(const struct datatype* type, int64_t length, enum signature_unit from,
                                                 enum signature_unit to);

#endif
