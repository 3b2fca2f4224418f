#include "runtime/conformance/collectives/transport_limits.h"

#include "runtime/conformance/collectives/algorithm_options.h"
#include "runtime/conformance/collectives/staged_blocks.h"
#include "runtime/conformance/environment/errors.h"

#include <limits.h>

/* The tags of SMPI's linear algorithms. That of a non-blocking call is less by 1. */
enum { SMPI_GATHERV_TAG = -2223, SMPI_SCATTERV_TAG = -334, SMPI_ALLTOALLV_TAG = -1000, SMPI_ALLTOALLW_TAG = -1020 };

/* Whether a member knows only the sizes of its own transfers. */
static bool has_private_sizes(const struct collective* collective)
{
  return collective->shape.pattern != PATTERN_ALLGATHER && collective->op == nullptr &&
         (call_has_parameter(collective->call, P_SEND_COUNTS) || call_has_parameter(collective->call, P_RECV_COUNTS));
}

static const struct block_list* get_significant_side(const struct collective_shape* shape)
{
  return shape->receive.block_count > 0 ? &shape->receive : &shape->send;
}

static int64_t get_own_block_size(const struct collective_shape* shape)
{
  return typed_buffer_get_size(block_list_get_block(get_significant_side(shape), shape->communicator->rank));
}

static int64_t get_total_size(const struct collective_shape* shape)
{
  const struct block_list* list = get_significant_side(shape);
  if (!list->has_counts)
    return list->count * list->type->size * (shape->pattern == PATTERN_BROADCAST ? 1 : shape->communicator->size);
  int64_t count = 0;
  for (int i = 0; i < list->block_count; i++)
    count += list->counts[i];
  return count * list->type->size;
}

/* The algorithms that split a buffer into segments divide by its size. */
static bool is_segmented_and_empty(const struct collective_shape* shape)
{
  if (collective_pattern_is_reduction(shape->pattern))
    return shape->send.count == 0;
  bool is_segmented =
      shape->pattern == PATTERN_BROADCAST || (shape->pattern == PATTERN_ALLGATHER && shape->receive.has_counts);
  return is_segmented && get_total_size(shape) == 0;
}

bool transport_limits_are_exceeded(const struct collective* collective)
{
  const struct collective_shape* shape = &collective->shape;
  if (UNLIKELY(!algorithm_options_is_default(collective)) &&
      (shape->communicator->size == 1 || is_segmented_and_empty(shape)))
    return true; /* the optional algorithms need a second member, and data */
  if (shape->pattern == PATTERN_ALLTOALL && algorithm_options_is_unreliable(collective))
    return true; /* the shared state cannot replace its result */
  if (collective->op != nullptr)
    return shape->send.count * shape->send.type->size > INT_MAX || shape->send.type->size == 0;
  if (has_private_sizes(collective))
    return get_own_block_size(shape) > INT_MAX || staged_blocks_would_overflow(&shape->send) ||
           staged_blocks_would_overflow(&shape->receive);
  if (shape->receive.has_counts || !algorithm_options_is_default(collective))
    return get_total_size(shape) > INT_MAX;
  return shape->pattern != PATTERN_BROADCAST && get_own_block_size(shape) > INT_MAX;
}

int transport_limits_get_fallback_tag(const struct collective* collective, int* tag)
{
  const struct collective_shape* shape = &collective->shape;
  *tag = TAG_COLLECTIVE;
  if (!has_private_sizes(collective) || shape->communicator->size == 1)
    return MPI_SUCCESS;
  if (!algorithm_options_is_default(collective))
    return errors_describe_error(MPI_ERR_COUNT, "the blocks exceed %d bytes, which needs SMPI's default algorithms",
                                 INT_MAX);
  if (shape->pattern == PATTERN_ALLTOALL)
    *tag = shape->receive.has_types ? SMPI_ALLTOALLW_TAG : SMPI_ALLTOALLV_TAG;
  else
    *tag = shape->pattern == PATTERN_GATHER ? SMPI_GATHERV_TAG : SMPI_SCATTERV_TAG;
  *tag -= collective->request_variable != nullptr;
  return MPI_SUCCESS;
}

/* An empty side agrees with any size. */
static bool has_element_size(const struct block_list* list, int64_t size)
{
  return list->block_count == 0 || list->type->size == size;
}

/* The first member to arrive determines the size. It divides all blocks, unless the program is erroneous. */
static int64_t agree_on_element_size(struct collective* collective)
{
  const struct collective_shape* shape = &collective->shape;
  struct shared_collective* shared = collective_get_shared(collective);
  if (shared->element_size == 0)
    shared->element_size = MAX(get_significant_side(shape)->type->size, 1);
  int64_t size = shared->element_size;
  if (size > INT_MAX || get_own_block_size(shape) % size != 0 ||
      (has_element_size(&shape->send, size) && has_element_size(&shape->receive, size)))
    return 0;
  return size;
}

int64_t transport_limits_select_element_size(struct collective* collective)
{
  const struct collective_shape* shape = &collective->shape;
  if (has_private_sizes(collective))
    return 0;
  if (UNLIKELY(!algorithm_options_is_default(collective)))
    return agree_on_element_size(collective);
  /* SMPI multiplies a rank by a count. */
  bool is_overflowing = shape->send.count * shape->send.block_count > INT_MAX ||
                        shape->receive.count * shape->receive.block_count > INT_MAX;
  return is_overflowing ? get_own_block_size(shape) : 0;
}
