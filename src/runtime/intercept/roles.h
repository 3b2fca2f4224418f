/* The roles of parameters, which parameters.def describes. */
#ifndef SMPI_LEAKS_INTERCEPT_ROLES_H
#define SMPI_LEAKS_INTERCEPT_ROLES_H

enum role {
#define PARAMETER(role, ...) P_##role,
#include "runtime/intercept/parameters.def"
#undef PARAMETER
  ROLE_COUNT
};

#endif
