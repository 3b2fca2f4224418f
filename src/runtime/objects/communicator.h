/* One rank's communicator. Its messages travel on a communicator of SMPI, the transport, which the program never sees
 * and which has a context of its own.
 *
 * Each rank has its own objects for MPI_COMM_WORLD and MPI_COMM_SELF, which are created on first use. Their handles are
 * the constants of common/mpi/constants.h, to which SMPI's symbols are rebound. An executable may still have its own
 * copy of SMPI's MPI_COMM_WORLD, so such an object stores the handle by which the rank has last denoted it. */
#ifndef SMPI_LEAKS_OBJECTS_COMMUNICATOR_H
#define SMPI_LEAKS_OBJECTS_COMMUNICATOR_H

#include "runtime/objects/group.h"
#include "runtime/objects/topology.h"

struct communicator {
  struct mpi_object object;
  int context; /* the same for all members, in both groups, and different from that of any other communicator */
  int rank;
  int size; /* of the local group */
  struct member_list* local_members;
  struct member_list* peers;       /* the remote group of an intercommunicator, otherwise `local_members` */
  struct member_list* all_members; /* of `transport`, in its order */
  bool is_inter;
  MPI_Comm transport;               /* of an intercommunicator, it contains both groups */
  int local_offset;                 /* the rank in `transport` of the local rank 0 */
  int peer_offset;                  /* the rank in `transport` of the peer 0 */
  struct topology* topology;        /* nullptr if it has none */
  MPI_Comm handle;                  /* see communicator_get_handle */
  uint32_t rendezvous_count;        /* see conformance/communicators/rendezvous.h */
  uint32_t shared_collective_count; /* see shared_collective.h */
};

/* Allocates and frees the table of the predefined communicators. */
void communicator_init_ranks(int rank_count);
void communicator_destroy_ranks(void);

/* Returns a context that no communicator has had. */
int communicator_allocate_context(void);

/* Returns an intracommunicator of the calling rank, with one reference and no handle. It takes ownership of
 * `transport`, which has the ranks `members`. */
struct communicator* communicator_new(MPI_Comm transport, struct member_list* members);

/* Turns a new intracommunicator into an intercommunicator. Its members are `local_members` and `peers`, in either
 * order. */
void communicator_set_groups(struct communicator* communicator, struct member_list* local_members,
                             struct member_list* peers);

/* Returns the calling rank's object for `handle`, or nullptr unless that is a communicator. It may be freed. */
struct communicator* communicator_from_handle(MPI_Comm handle);

/* Returns the handle by which the program knows `communicator`, without adding one. */
static inline MPI_Comm communicator_get_handle(const struct communicator* communicator)
{
  return communicator->handle;
}

static inline bool communicator_is_predefined(const struct communicator* communicator)
{
  return communicator->handle != (MPI_Comm)communicator;
}

static inline int communicator_get_transport_rank(const struct communicator* communicator)
{
  return communicator->local_offset + communicator->rank;
}

/* The calling rank's MPI_COMM_WORLD and MPI_COMM_SELF. */
struct communicator* communicator_get_world(void);
struct communicator* communicator_get_self(void);

/* Returns nullptr if the calling rank has not used MPI_COMM_SELF, whose transport takes memory for each lower rank. */
struct communicator* communicator_find_self(void);

/* Returns nullptr if `communicator` has no topology. */
const struct neighbors* communicator_get_neighbors(const struct communicator* communicator);

/* Returns and clears the latest error that SMPI has raised on a transport of the calling rank, or MPI_SUCCESS. */
int communicator_take_transport_error(void);

#endif
