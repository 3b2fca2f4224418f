// A fixture that makes the calls of point-to-point operations, on MPI_COMM_WORLD.
#ifndef SMPI_LEAKS_TEST_TRANSFERS_HPP
#define SMPI_LEAKS_TEST_TRANSFERS_HPP

#include "simulation.hpp"

class Transfers : public Simulation
{
protected:
  static constexpr int WAIT_LINE = 99;

  char memory[64] = {};

  static point_to_point_parameters describe_send(int source_world_rank, int destination_world_rank, int tag)
  {
    point_to_point_parameters parameters{};
    parameters.send = {{0, source_world_rank, destination_world_rank, tag}, destination_world_rank};
    parameters.has_send = parameters.is_described_by_send = true;
    return parameters;
  }

  static point_to_point_parameters describe_receive(int source_world_rank, int destination_world_rank, int tag)
  {
    point_to_point_parameters parameters{};
    parameters.receive = {{0, source_world_rank, destination_world_rank, tag}, source_world_rank};
    parameters.has_receive = true;
    return parameters;
  }

  // Begins an operation in the call `context`, whose buffer is the `length` bytes at `offset` in `memory`.
  operation* begin_operation(call_context* context, const point_to_point_parameters* parameters, buffer_access access,
                             int offset, int length)
  {
    operation* created = operation_begin(context, parameters);
    byte_set_add(operation_add_buffer(created, access, {}), {reinterpret_cast<int64_t>(memory + offset), length, 0, 1});
    return created;
  }

  // Makes a point-to-point call at `line` that returns with `outcome`.
  operation* call_transfer(int line, const point_to_point_parameters& parameters, operation_outcome outcome,
                           int offset = 0, int length = 0)
  {
    call_context* context = begin_call(parameters.has_send ? parameters.send.envelope.source_comm_rank
                                                           : parameters.receive.envelope.destination_world_rank,
                                       line);
    operation* created =
        begin_operation(context, &parameters, parameters.has_send ? BUFFER_IS_READ : BUFFER_IS_WRITTEN, offset, length);
    operation_check_buffers(created, context, outcome == OPERATION_PENDING, nullptr);
    operation_record_return(created, context, outcome, {ANY_PEER, ANY_TAG});
    return created;
  }

  static void call_wait(int world_rank, operation* awaited, receive_status status = {ANY_PEER, ANY_TAG})
  {
    operation_complete_receive(awaited, status);
    operation_complete(awaited, begin_call(world_rank, WAIT_LINE));
    operation_unref(awaited);
  }
};

#endif
