#include "report/model/kinds.h"

#include <stddef.h>

const struct kind_row kinds[KIND_COUNT] = {
#define KIND(id, name, family, c_type, error_class, singular, plural, fix, why)                                        \
  {name, FAMILY_##family, c_type, singular, plural, fix, why},
#include "report/model/kinds.def"
#undef KIND
};
