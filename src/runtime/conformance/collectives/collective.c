#include "runtime/conformance/collectives/collective.h"

#include "runtime/conformance/environment/errors.h"
#include "runtime/simgrid/sim_collectives.h"
#include "runtime/simgrid/sim_settings.h"

struct shared_collective* collective_get_shared(struct collective* collective)
{
  if (collective->shared == nullptr)
    collective->shared = shared_collective_join(collective->shape.communicator);
  return collective->shared;
}

void collective_notify_waiters(struct shared_collective* shared)
{
  if (shared->missing_count > 0)
    return;
  g_autoptr(GSList) waiters = g_slist_reverse(g_steal_pointer(&shared->waiters));
  for (const GSList* link = waiters; link != nullptr; link = link->next)
    request_signal_event(link->data);
}

void collective_await_members(struct shared_collective* shared, struct request* request)
{
  if (shared->missing_count > 0) {
    shared->waiters = g_slist_prepend(shared->waiters, request);
    request_add_event(request);
  }
  collective_notify_waiters(shared);
}

void collective_wait_for_members(const struct collective* collective)
{
  struct request* request = request_new(collective->shape.communicator, nullptr, nullptr);
  collective_await_members(collective->shared, request);
  request_wait_or_publish(request, nullptr, MPI_STATUS_IGNORE);
}

void collective_add_barrier_transfers(struct request* request, struct communicator* communicator)
{
  struct typed_buffer empty = typed_buffer_from_arguments(nullptr, 0, MPI_BYTE);
  if (communicator_get_transport_rank(communicator) != 0) {
    request_add_send(request, empty, communicator, 0, TAG_COLLECTIVE);
    request_add_receive(request, empty, communicator, 0, TAG_COLLECTIVE);
    return;
  }
  for (int member = 1; member < communicator->all_members->size; member++) {
    request_add_receive(request, empty, communicator, member, TAG_COLLECTIVE);
    request_add_send(request, empty, communicator, member, TAG_COLLECTIVE);
  }
}

/* The description has SMPI's format, since other members of the same collective may be in SMPI's function. */
int collective_check_order(const struct collective* collective)
{
  if (!sim_settings.is_pedantic)
    return MPI_SUCCESS;
  const struct communicator* communicator = collective->shape.communicator;
  g_autoptr(GString) description = g_string_new(call_table_get_profiling_name(collective->call->row->id));
  if (collective->op != nullptr && !communicator->is_inter)
    g_string_append_printf(description, " with op %s", collective->op->name);
  if (call_has_parameter(collective->call, P_ROOT) && !communicator->is_inter)
    g_string_append_printf(description, " %s root %d", collective->op != nullptr ? "and" : "with",
                           call_get_int(collective->call, P_ROOT));
  if (sim_collectives_check_order(communicator->transport, description->str))
    return MPI_SUCCESS;
  return errors_describe_error(MPI_ERR_OTHER, "%s: collective mismatch", description->str);
}

struct saved_blocks saved_blocks_create(const struct block_list* list)
{
  struct saved_blocks saved = {list->block_count, g_new(struct typed_buffer, list->block_count)};
  for (int i = 0; i < saved.count; i++) {
    saved.blocks[i] = block_list_get_block(list, i);
    object_ref(saved.blocks[i].type);
  }
  return saved;
}

void saved_blocks_destroy(struct saved_blocks* saved)
{
  for (int i = 0; i < saved->count; i++)
    object_unref(saved->blocks[i].type);
  g_free(saved->blocks);
}
