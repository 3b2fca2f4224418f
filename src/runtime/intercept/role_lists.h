/* Defines roles_NAME, the enum role of each parameter, for each row of calls.def. */
#ifndef SMPI_LEAKS_INTERCEPT_ROLE_LISTS_H
#define SMPI_LEAKS_INTERCEPT_ROLE_LISTS_H

#include "runtime/intercept/roles.h"

#include <stdint.h>

/* Applies `macro` to each of at most MAX_PARAMETERS parenthesized pairs. */
#define FOR_EACH_PARAMETER(macro, ...)                                                                                 \
  __VA_OPT__(APPLY_TO_PARAMETERS(macro, __VA_ARGS__, (), (), (), (), (), (), (), (), (), (), (), ()))
#define APPLY_TO_PARAMETERS(macro, a, b, c, d, e, f, g, h, i, j, k, l, m, ...)                                         \
  macro a macro b macro c macro d macro e macro f macro g macro h macro i macro j macro k macro l macro m

#define LIST_ROLE(role, ...) __VA_OPT__(P_##role, )

/* Each list ends with ROLE_COUNT. */
#define CALL(name, observer, attributes, ...)                                                                          \
  static const uint8_t roles_##name[] = {FOR_EACH_PARAMETER(LIST_ROLE, __VA_ARGS__) ROLE_COUNT};
#include "runtime/intercept/calls.def"
#undef CALL

#endif
