/* Reduces the inputs of a group in rank order, with the same result for all of its members.
 *
 * A member replaces each input that it needs with the reduction of that and of the lower ranks, unless another member
 * has done so. The operator is thus applied once for each input. */
#ifndef SMPI_LEAKS_COLLECTIVES_PREFIX_REDUCTION_H
#define SMPI_LEAKS_COLLECTIVES_PREFIX_REDUCTION_H

#include "runtime/conformance/operators/operator.h"

#include <glib.h>

/* One member's view. All members share what the first two point to. */
struct prefix_reduction {
  GBytes** inputs;
  int* combined_count; /* of the inputs that already hold a prefix */
  const struct reduction_operator* op;
  struct datatype* type;
  int64_t element_count;
};

/* Returns the packed reduction of the first `input_count` inputs, or nullptr if one is missing or has another size. */
const void* prefix_reduction_get_prefix(const struct prefix_reduction* reduction, int input_count);

#endif
