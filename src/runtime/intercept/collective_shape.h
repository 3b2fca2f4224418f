/* The shape of a collective call on one rank: the blocks that it sends and receives. The checks and all forms of the
 * implementation use this description. It reads only the arguments that are significant, and validates none. */
#ifndef SMPI_LEAKS_INTERCEPT_COLLECTIVE_SHAPE_H
#define SMPI_LEAKS_INTERCEPT_COLLECTIVE_SHAPE_H

#include "runtime/intercept/call.h"
#include "runtime/objects/communicator.h"
#include "runtime/objects/datatype.h"

enum collective_pattern : uint8_t {
  PATTERN_NONE, /* the call is no collective communication */
  PATTERN_BARRIER,
  PATTERN_BROADCAST,
  PATTERN_GATHER,
  PATTERN_SCATTER,
  PATTERN_ALLGATHER,
  PATTERN_ALLTOALL,
  PATTERN_NEIGHBOR_ALLGATHER,
  PATTERN_NEIGHBOR_ALLTOALL,
  PATTERN_REDUCE, /* the reductions follow */
  PATTERN_ALLREDUCE,
  PATTERN_SCAN,
  PATTERN_EXSCAN,
  PATTERN_REDUCE_SCATTER
};

enum member_role : uint8_t {
  MEMBER_NON_ROOT, /* also each member of a collective without a root */
  MEMBER_ROOT,
  MEMBER_IDLE,      /* of the root's group in an intercommunicator, but not the root */
  MEMBER_UNRESOLVED /* see collective_roles.h */
};

/* The blocks of one side. There is one for all peers, or one for each. */
struct block_list {
  const void* argument; /* the buffer argument that holds them */
  int block_count;      /* 0 if the side is not significant; then only `is_in_place` is set */
  bool is_in_place;     /* the side's own buffer argument is MPI_IN_PLACE */
  bool has_counts;      /* the call has arrays of counts and displacements for this side */
  bool has_types;       /* it also has one of datatypes, and its displacements are in bytes */
  int64_t count;
  const int* counts;
  const int* displacements;
  const MPI_Aint* wide_displacements; /* replaces `displacements` in MPI_Neighbor_alltoallw */
  struct datatype* type;              /* nullptr if the argument is no datatype */
  const MPI_Datatype* types;
};

struct collective_shape {
  enum collective_pattern pattern;
  enum member_role role;
  struct communicator* communicator;
  const struct neighbors* neighbors; /* of a neighborhood collective, if the communicator has a topology */
  /* If the send buffer is MPI_IN_PLACE, this is the part of the receive buffer that is sent. The input of a reduction
   * is one block. */
  struct block_list send;
  struct block_list receive;
  int64_t result_offset; /* of a reduction: the index in its result of the first element that the rank receives */
};

extern const enum collective_pattern collective_patterns[CALL_COUNT];

static inline bool collective_pattern_is_reduction(enum collective_pattern pattern)
{
  return pattern >= PATTERN_REDUCE;
}

static inline bool collective_pattern_is_sent_by_root(enum collective_pattern pattern)
{
  return pattern == PATTERN_BROADCAST || pattern == PATTERN_SCATTER;
}

static inline bool collective_pattern_is_neighborhood(enum collective_pattern pattern)
{
  return pattern == PATTERN_NEIGHBOR_ALLGATHER || pattern == PATTERN_NEIGHBOR_ALLTOALL;
}

/* A member with the role MEMBER_IDLE or MEMBER_UNRESOLVED has no blocks. */
void collective_shape_init(struct collective_shape* shape, const struct call* call, struct communicator* communicator,
                           enum member_role role);

/* Whether the arrays that `list` needs are not NULL. */
bool block_list_has_arrays(const struct block_list* list);

/* Returns the block for the peer `index`. An empty block of an array of datatypes has the type MPI_BYTE. The type of an
 * invalid block is nullptr. */
struct typed_buffer block_list_get_block(const struct block_list* list, int index);

#endif
