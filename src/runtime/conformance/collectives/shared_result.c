#include "runtime/conformance/collectives/shared_result.h"

#include "runtime/conformance/collectives/prefix_reduction.h"
#include "runtime/conformance/datatypes/packing.h"
#include "runtime/conformance/environment/errors.h"
#include "runtime/simgrid/computation_timer.h"

#include <inttypes.h>

struct shared_result {
  struct shared_collective* shared;
  struct saved_blocks output;
  int first_input; /* an index in `shared->blocks` */
  int input_count;
  struct reduction_operator* op; /* nullptr unless it is a reduction, to which the following members apply */
  int64_t element_count;         /* of each input */
  int64_t result_offset;
};

/* Returns nullptr if there is no memory, since the count of a side that is not known to be significant may be wild. */
static GBytes* pack_block(struct typed_buffer block)
{
  int64_t byte_count = typed_buffer_get_size(block);
  void* data = g_try_malloc((size_t)byte_count);
  if (data == nullptr && byte_count > 0)
    return nullptr;
  packing_pack_bytes(block, 0, byte_count, data);
  return g_bytes_new_take(data, (size_t)byte_count);
}

void shared_result_store_input(struct collective* collective)
{
  const struct collective_shape* shape = &collective->shape;
  const struct communicator* communicator = shape->communicator;
  GBytes** blocks = collective_get_shared(collective)->blocks;
  if (!collective_pattern_is_sent_by_root(shape->pattern)) {
    const struct block_list* input =
        shape->send.block_count == 0 && shape->send.is_in_place ? &shape->receive : &shape->send;
    if (input->block_count > 0 && blocks[communicator_get_transport_rank(communicator)] == nullptr)
      blocks[communicator_get_transport_rank(communicator)] =
          pack_block(block_list_get_block(input, communicator->rank));
    return;
  }
  blocks += communicator->peer_offset;
  for (int peer = 0; shape->role == MEMBER_ROOT && peer < communicator->peers->size; peer++) {
    bool is_repeated = peer >= shape->send.block_count && blocks[0] != nullptr;
    blocks[peer] = is_repeated ? g_bytes_ref(blocks[0]) : pack_block(block_list_get_block(&shape->send, peer));
  }
}

struct shared_result* shared_result_create(struct collective* collective)
{
  const struct collective_shape* shape = &collective->shape;
  const struct communicator* communicator = shape->communicator;
  const struct block_list* output = &shape->receive;
  if (output->block_count == 0 || (!output->has_counts && output->count * output->type->size == 0))
    return nullptr;
  struct shared_result result = {shared_collective_ref(collective_get_shared(collective)),
                                 saved_blocks_create(output),
                                 communicator->peer_offset,
                                 communicator->peers->size,
                                 collective->op != nullptr ? object_ref(collective->op) : nullptr,
                                 shape->send.block_count > 0 ? shape->send.count : output->count,
                                 shape->result_offset};
  if (collective_pattern_is_sent_by_root(shape->pattern)) {
    result.first_input = communicator_get_transport_rank(communicator);
    result.input_count = 1;
  } else if (shape->pattern == PATTERN_SCAN || shape->pattern == PATTERN_EXSCAN) {
    result.input_count = communicator->rank + (shape->pattern == PATTERN_SCAN);
  }
  return g_memdup2(&result, sizeof result);
}

bool shared_result_is_ready(const struct shared_result* result)
{
  if (result == nullptr || result->shared->missing_count == 0 || result->shared->has_folded_input)
    return true;
  for (int i = 0; i < result->input_count; i++) {
    if (result->shared->blocks[result->first_input + i] == nullptr)
      return false;
  }
  return true;
}

static int fetch_blocks(const struct shared_result* result)
{
  for (int i = 0; i < result->input_count; i++) {
    GBytes* data = result->shared->blocks[result->first_input + i];
    struct typed_buffer block = result->output.blocks[i];
    if (data == nullptr)
      return errors_describe_error(MPI_ERR_BUFFER, "the send buffer of another member is not readable");
    int64_t byte_count = (int64_t)g_bytes_get_size(data);
    if (byte_count > typed_buffer_get_size(block))
      return errors_describe_error(MPI_ERR_TRUNCATE, "a block of %" PRId64 " bytes is sent to one of %" PRId64 " bytes",
                                   byte_count, typed_buffer_get_size(block));
    packing_unpack_bytes(block, 0, byte_count, g_bytes_get_data(data, nullptr));
  }
  return MPI_SUCCESS;
}

static int fetch_reduction(const struct shared_result* result)
{
  struct typed_buffer output = result->output.blocks[0];
  struct prefix_reduction reduction = {
      &result->shared->blocks[result->first_input],
      &result->shared->combined_count[shared_collective_get_group_index(result->first_input)], result->op, output.type,
      result->element_count};
  const char* data = prefix_reduction_get_prefix(&reduction, result->input_count);
  if (data == nullptr)
    return errors_describe_error(MPI_ERR_TRUNCATE, "the input of another member does not have %" PRId64 " bytes",
                                 result->element_count * output.type->size);
  packing_unpack_bytes(output, 0, typed_buffer_get_size(output), data + (result->result_offset * output.type->size));
  return MPI_SUCCESS;
}

int shared_result_fetch_output(const struct shared_result* result)
{
  if (result == nullptr || result->shared->has_folded_input)
    return MPI_SUCCESS;
  computation_timer_pause();
  int error = result->op != nullptr ? fetch_reduction(result) : fetch_blocks(result);
  computation_timer_resume();
  return error;
}

void shared_result_free(struct shared_result* result)
{
  if (result == nullptr)
    return;
  shared_collective_unref(result->shared);
  saved_blocks_destroy(&result->output);
  object_unref(result->op);
  g_free(result);
}
