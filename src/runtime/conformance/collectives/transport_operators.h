/* Selects the operator that SMPI applies in a reduction.
 *
 * That is SMPI's predefined operator for the types on which it is correct. Otherwise it is a proxy, whose function
 * applies the program's operator to the packed elements, or does nothing if the result is computed elsewhere. */
#ifndef SMPI_LEAKS_COLLECTIVES_TRANSPORT_OPERATORS_H
#define SMPI_LEAKS_COLLECTIVES_TRANSPORT_OPERATORS_H

#include "runtime/conformance/operators/operator.h"

void transport_operators_init(int rank_count);
void transport_operators_destroy(void);

/* Whether SMPI's own `op` is correct for `type`. */
bool transport_operators_is_native(const struct reduction_operator* op, struct datatype* type);

/* Returns a proxy that is commutative if `op` is. */
MPI_Op transport_operators_get_proxy(const struct reduction_operator* op);

/* From now on the proxies apply `op` to elements of `type` when `world_rank` calls them. nullptr disables that. */
void transport_operators_set_target(int world_rank, const struct reduction_operator* op, struct datatype* type);

#endif
