/* Validates the arguments of a collective that are significant on the calling rank. */
#ifndef SMPI_LEAKS_COLLECTIVES_VALIDATION_H
#define SMPI_LEAKS_COLLECTIVES_VALIDATION_H

#include "runtime/intercept/collective_shape.h"

/* Returns an error code. */
int validation_check_collective(const struct call* call, const struct collective_shape* shape);

#endif
