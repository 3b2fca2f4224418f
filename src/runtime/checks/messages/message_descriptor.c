#include "runtime/checks/messages/message_descriptor.h"

#include "runtime/symbols/traces.h"

void message_descriptor_fill_item(const struct message_descriptor* descriptor, bool is_send, struct item* item)
{
  item->transfer = (struct transfer_item){item_get_handle(item).address, is_send,
                                          descriptor->peer_comm_rank,    descriptor->envelope.tag,
                                          descriptor->communicator_name, MAX(descriptor->byte_count, UNKNOWN_BYTES)};
  item->type = ITEM_TRANSFER;
  item->related[RELATION_COMMUNICATOR] = traces_get(descriptor->communicator_stack);
}
