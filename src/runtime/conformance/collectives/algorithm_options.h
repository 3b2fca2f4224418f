/* The algorithms that SMPI's options select for its blocking collectives.
 *
 * Many of those algorithms are wrong for some roots, counts or displacements, and they call each other. So if any is
 * selected, the result of a transfer is always taken from the shared state. That of a reduction is only if its
 * algorithm is known to be defective, since the rounding of floating-point values would change. */
#ifndef SMPI_LEAKS_COLLECTIVES_ALGORITHM_OPTIONS_H
#define SMPI_LEAKS_COLLECTIVES_ALGORITHM_OPTIONS_H

#include "runtime/conformance/collectives/collective.h"

void algorithm_options_init(void);

/* Whether no option has selected an algorithm that `collective` might use. */
bool algorithm_options_is_default(const struct collective* collective);

/* Whether the result of SMPI's algorithm for `collective` must be replaced. */
bool algorithm_options_is_unreliable(const struct collective* collective);

#endif
