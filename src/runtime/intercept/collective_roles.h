/* Determines a rank's role in a collective from its root argument.
 *
 * SMPI's mpi.h defines MPI_ROOT as 0. On an intercommunicator that argument is therefore ambiguous, unless the caller
 * was compiled with the module's mpi.h. Any other argument shows which group has the root, and so do two ambiguous ones
 * in one group. Until a member provides such evidence, an ambiguous member is unresolved. */
#ifndef SMPI_LEAKS_INTERCEPT_COLLECTIVE_ROLES_H
#define SMPI_LEAKS_INTERCEPT_COLLECTIVE_ROLES_H

#include "runtime/intercept/collective_shape.h"
#include "runtime/objects/shared_collective.h"

/* Returns the role that the call's own arguments determine. */
enum member_role collective_roles_get_declared(const struct call* call, const struct communicator* communicator);

/* Adds to `evidence` a member with the declared `role` in the group `group_index`. */
void collective_roles_add_evidence(struct root_evidence* evidence, int group_index, enum member_role role);

/* Returns the role of an ambiguous member of the group `group_index`. */
enum member_role collective_roles_resolve(const struct root_evidence* evidence, int group_index);

/* Returns the role that follows from the call and from the members that have already made it. */
enum member_role collective_roles_predict(const struct call* call, const struct communicator* communicator);

#endif
