#include "runtime/conformance/rma/transfers.h"

#include "runtime/conformance/datatypes/staging.h"
#include "runtime/conformance/rma/pending_transfers.h"
#include "runtime/conformance/rma/polling.h"
#include "runtime/conformance/rma/transfer_arguments.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/simgrid/window_transport.h"

#include <string.h>

static constexpr int MAX_INTEGER_BYTES = 16;

/* SMPI's accumulate flushes its target. */
static void count_accumulate(struct window* window, int target_rank)
{
  window->accumulate_count = window_transport_limit_accumulate_count(window->transport, window->accumulate_count + 1);
  pending_transfers_reset_count(window, target_rank);
}

/* Returns the buffer that has the size of the message, and whose count and type SMPI writes to its trace. */
static struct typed_buffer get_message(const struct call* call, const struct one_sided_transfer* transfer)
{
  if (transfer->result.type == nullptr)
    return transfer->origin;
  bool is_whole_get = !call_has_parameter(call, P_SEND_BUFFER) &&
                      typed_buffer_get_size(transfer->result) == typed_buffer_get_size(transfer->target.buffer);
  return is_whole_get ? transfer->result : transfer->target.buffer;
}

/* Makes `call` on the transport. Returns SMPI's request, or MPI_REQUEST_NULL. */
static MPI_Request simulate_transfer(const struct call* call, const struct one_sided_transfer* transfer)
{
  struct typed_buffer message = get_message(call, transfer);
  int count = (int)message.count;
  MPI_Datatype type = staging_get_transport_type(message.type);
  int rank = transfer->target_rank;
  MPI_Op op = transfer->origin.type == nullptr ? MPI_NO_OP : window_transport_get_operator();
  MPI_Win window = transfer->window->transport;
  MPI_Request request = MPI_REQUEST_NULL;
  if (!call_has_parameter(call, P_OP))
    pending_transfers_count_transfer(transfer->window, rank);
  switch (call->row->id) {
    case CALL_Put:
      PMPI_Put(MPI_BOTTOM, count, type, rank, 0, count, type, window);
      break;
    case CALL_Rput:
      PMPI_Rput(MPI_BOTTOM, count, type, rank, 0, count, type, window, &request);
      break;
    case CALL_Get:
      PMPI_Get(MPI_BOTTOM, count, type, rank, 0, count, type, window);
      break;
    case CALL_Rget:
      PMPI_Rget(MPI_BOTTOM, count, type, rank, 0, count, type, window, &request);
      break;
    case CALL_Accumulate:
      PMPI_Accumulate(MPI_BOTTOM, count, type, rank, 0, count, type, op, window);
      break;
    case CALL_Raccumulate:
      PMPI_Raccumulate(MPI_BOTTOM, count, type, rank, 0, count, type, op, window, &request);
      break;
    case CALL_Rget_accumulate:
      PMPI_Rget_accumulate(MPI_BOTTOM, count, type, MPI_BOTTOM, count, type, rank, 0, count, type, op, window,
                           &request);
      break;
    default:
      PMPI_Get_accumulate(MPI_BOTTOM, count, type, MPI_BOTTOM, count, type, rank, 0, count, type, op, window);
      break;
  }
  if (!call_has_parameter(call, P_OP))
    return request;
  if (op != MPI_NO_OP)
    count_accumulate(transfer->window, rank);
  else
    pending_transfers_count_transfer(transfer->window, rank);
  return request;
}

/* The outcome is predicted for the transport, and determined again when its time has passed. */
static void compare_and_swap(const struct call* call, const struct one_sided_transfer* transfer)
{
  const void* expected = call_get_pointer(call, P_COMPARE_BUFFER);
  struct datatype* type = transfer->target.buffer.type;
  char value[MAX_INTEGER_BYTES];
  pending_transfers_count_transfer(transfer->window, transfer->target_rank);
  target_memory_read_bytes(transfer->target, 0, type->size, value);
  window_transport_compare_and_swap(transfer->window->transport, staging_get_transport_type(type),
                                    transfer->target_rank, memcmp(value, expected, (size_t)type->size) == 0);
  target_memory_read_bytes(transfer->target, 0, type->size, value);
  if (memcmp(value, expected, (size_t)type->size) == 0)
    target_memory_write_bytes(transfer->target, 0, type->size, transfer->origin.address);
  memcpy(transfer->result.address, value, (size_t)type->size);
}

static void record_transfer(const struct one_sided_transfer* transfer)
{
  uint64_t first_bytes = 0;
  target_memory_read_bytes(transfer->target, 0,
                           MIN(typed_buffer_get_size(transfer->target.buffer), (int64_t)sizeof first_bytes),
                           &first_bytes);
  polling_record_transfer(first_bytes ^ (uintptr_t)transfer->target.buffer.address,
                          transfer->target_rank != transfer->window->communicator->rank);
}

static call_result handle_transfer(const struct call* call)
{
  struct one_sided_transfer transfer = {};
  int error = transfer_arguments_parse_call(call, &transfer);
  if (error != MPI_SUCCESS)
    return error;
  MPI_Request smpi_request = MPI_REQUEST_NULL;
  if (transfer.target_rank != MPI_PROC_NULL) {
    polling_begin_call();
    if (call_has_parameter(call, P_COMPARE_BUFFER)) {
      compare_and_swap(call, &transfer);
    } else {
      smpi_request = simulate_transfer(call, &transfer);
      target_memory_update_buffer(transfer.target, transfer.origin, transfer.result, transfer.op);
    }
    record_transfer(&transfer);
    polling_end_call();
  }
  if (call_has_parameter(call, P_NEW_REQUEST))
    pending_transfers_publish_request(transfer.window, transfer.target_rank, smpi_request,
                                      call_get_pointer(call, P_NEW_REQUEST));
  return MPI_SUCCESS;
}

void transfers_init(void)
{
  for (enum call_id id = 0; id < CALL_COUNT; id++) {
    if (call_rows[id].positions[P_TARGET_DISPLACEMENT] != 0)
      pipeline_set_handler(STAGE_CONFORMANCE, id, handle_transfer);
  }
}
