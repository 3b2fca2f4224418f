/* The predefined operators on arrays of one predefined type. The arrays are packed, and need no alignment. */
#ifndef SMPI_LEAKS_OPERATORS_KERNELS_H
#define SMPI_LEAKS_OPERATORS_KERNELS_H

#include "runtime/objects/datatype.h"

/* The most frequent ones are first. */
enum operator_code : uint8_t {
  OPERATOR_SUM,
  OPERATOR_MAX,
  OPERATOR_MIN,
  OPERATOR_PROD,
  OPERATOR_LAND,
  OPERATOR_LOR,
  OPERATOR_LXOR,
  OPERATOR_BAND,
  OPERATOR_BOR,
  OPERATOR_BXOR,
  OPERATOR_MAXLOC,
  OPERATOR_MINLOC,
  OPERATOR_REPLACE,
  OPERATOR_NO_OP,
  OPERATOR_USER
};

/* Whether there is a kernel for `code`, which is below OPERATOR_REPLACE, and the predefined type `element`. */
bool kernels_is_defined(enum operator_code code, const struct datatype* element);

/* Computes `inout` = `in` op `inout` for `count` elements. The kernel must be defined. */
void kernels_apply_operator(enum operator_code code, const struct datatype* element, const void* in, void* inout,
                            int64_t count);

#endif
