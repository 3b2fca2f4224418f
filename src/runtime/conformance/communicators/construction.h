/* The steps from which the communicator constructors are built.
 *
 * A blocking constructor makes the transfers that SMPI's own makes, so it takes the same simulated time: a split
 * gathers the colors and keys, and rank 0 of each new communicator broadcasts its context. Each result has one
 * reference and no handle. */
#ifndef SMPI_LEAKS_COMMUNICATORS_CONSTRUCTION_H
#define SMPI_LEAKS_COMMUNICATORS_CONSTRUCTION_H

#include "runtime/objects/communicator.h"

/* Collective over `members`. Returns an intracommunicator, or at once nullptr if the caller is not a member. */
struct communicator* construction_create_intracommunicator(struct member_list* members);

/* The same for the first `size` ranks of the intracommunicator `parent`. */
struct communicator* construction_create_from_first_ranks(const struct communicator* parent, int size);

/* Collective over both lists, which are disjoint and not empty. */
struct communicator* construction_create_intercommunicator(struct member_list* local_members,
                                                           struct member_list* peers);

/* Collective. Returns a communicator with the groups of `parent`. */
struct communicator* construction_clone_communicator(const struct communicator* parent);

/* Splits all members of `parent`, of both groups, into intracommunicators. Stores nullptr for the color MPI_UNDEFINED.
 * Returns an error code. */
int construction_split_transport(const struct communicator* parent, int color, int key, struct communicator** result);

/* The same, but the parts of an intercommunicator are intercommunicators, or nullptr if a group would be empty. */
int construction_split_communicator(const struct communicator* parent, int color, int key,
                                    struct communicator** result);

/* Gives `communicator`, which may be nullptr, the error handler of `parent`, and returns the program's handle. */
MPI_Comm construction_publish_communicator(struct communicator* communicator, const struct communicator* parent);

/* Returns a communicator with the members of `parent`, a new context and no handle, for a window or a file. All members
 * call it in the same order, but it does not communicate and takes no simulated time. */
struct communicator* construction_create_private(struct communicator* parent);

#endif
