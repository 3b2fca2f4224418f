/* The arguments that SMPI's collectives cannot process as they are.
 *
 * SMPI computes some sizes and displacements as an int, and its optional algorithms assume that all members count in
 * elements of one size. The members of a collective must all use SMPI or all avoid it, so that choice depends only on
 * sizes that are equal on all of them. The exception is a linear algorithm, whose messages the module can match. */
#ifndef SMPI_LEAKS_COLLECTIVES_TRANSPORT_LIMITS_H
#define SMPI_LEAKS_COLLECTIVES_TRANSPORT_LIMITS_H

#include "runtime/conformance/collectives/collective.h"

/* Whether SMPI cannot run `collective`, which is on an intracommunicator. */
bool transport_limits_are_exceeded(const struct collective* collective);

/* Stores in `*tag` the tag with which the module transfers a collective that exceeds the limits. Returns an error code.
 */
int transport_limits_get_fallback_tag(const struct collective* collective, int* tag);

/* Returns the size of the elements in which SMPI must count the blocks, or 0 for those of their own datatypes. All
 * members of a collective that is no reduction must call it. */
int64_t transport_limits_select_element_size(struct collective* collective);

#endif
