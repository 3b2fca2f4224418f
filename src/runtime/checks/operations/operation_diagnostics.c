#include "runtime/checks/operations/operation_diagnostics.h"

#include "runtime/checks/operations/operation_state.h"

#include <smpi/smpi.h>

void operation_describe(const struct operation* operation, struct item* item)
{
  if (operation == nullptr || !operation->is_point_to_point)
    return;
  bool is_send = operation->parameters.is_described_by_send;
  message_descriptor_fill_item(is_send ? &operation->parameters.send : &operation->parameters.receive, is_send, item);
}

void operation_find_near_miss(const struct operation* operation, struct item* item)
{
  if (operation != nullptr && receive_is_pending(&operation->receive))
    messages_find_near_miss(operation->parameters.receive.envelope, item);
}

static bool is_compatible_with_any_type(uintptr_t type)
{
  return type == 0 || type == (uintptr_t)MPI_BYTE || type == (uintptr_t)MPI_PACKED;
}

static bool is_mismatch(const struct message_descriptor* sent, const struct message_descriptor* received,
                        bool checks_length)
{
  bool is_too_long = received->byte_count >= 0 && sent->byte_count > received->byte_count;
  bool has_different_type = sent->byte_count > 0 && sent->basic_type != received->basic_type &&
                            !is_compatible_with_any_type(sent->basic_type) &&
                            !is_compatible_with_any_type(received->basic_type);
  return checks_length ? is_too_long : has_different_type;
}

static bool find_sent_message(const struct operation* operation, struct message_mismatch* found)
{
  const struct point_to_point_parameters* parameters = &operation->parameters;
  const struct message* message =
      receive_is_pending(&operation->receive) ? receive_find_message(&operation->receive) : nullptr;
  if (message != nullptr)
    *found = (struct message_mismatch){&message->descriptor, &parameters->receive, message->sender_world_rank,
                                       message->stack};
  else
    *found = (struct message_mismatch){&parameters->send, &parameters->receive, parameters->matched_sender_world_rank,
                                       parameters->matched_send_stack};
  return message != nullptr || parameters->matched_send_stack != 0;
}

bool operation_find_mismatch(const struct operation* operation, bool checks_length, struct message_mismatch* mismatch)
{
  return operation != nullptr && operation->is_point_to_point && find_sent_message(operation, mismatch) &&
         is_mismatch(mismatch->sent, mismatch->receive, checks_length);
}

void operation_describe_matched_message(const struct operation* operation, struct item* item)
{
  operation_describe(operation, item);
  if (operation != nullptr)
    item->related[RELATION_MATCHING_SEND] = traces_get(operation->parameters.matched_send_stack);
}
