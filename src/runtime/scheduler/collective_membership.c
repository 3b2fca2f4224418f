#include "runtime/scheduler/collective_membership.h"

/* The values of comm_key.call for the sequences that are not ordered with the other collectives of a communicator.
 * Those of windows and files start at FIRST_OBJECT_SEQUENCE. */
enum { GROUP_SEQUENCE = 1, FREE_SEQUENCE, FIRST_OBJECT_SEQUENCE };

/* By the handle of a window or file, which keeps its group alive. An entry exists until the handle is freed. */
static GHashTable* object_memberships;

void collective_membership_init(void)
{
  object_memberships = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
}

void collective_membership_destroy(void)
{
  g_clear_pointer(&object_memberships, g_hash_table_destroy);
}

static struct collective_membership create_comm_membership(uintptr_t comm, stack_id sequence)
{
  const struct communicator* communicator = communicator_from_handle((MPI_Comm)comm);
  if (communicator == nullptr)
    return (struct collective_membership){};
  struct comm_key key = comm_key_create(communicator);
  key.call = sequence;
  return (struct collective_membership){key, communicator->all_members, communicator_get_transport_rank(communicator)};
}

static struct collective_membership create_group_membership(const struct call* call)
{
  const struct communicator* communicator = call_get_communicator(call);
  const struct group* group = group_from_handle((MPI_Group)get_usable_handle(call_get_slot(call, P_GROUP)));
  if (communicator == nullptr || group == nullptr)
    return (struct collective_membership){};
  struct comm_key key = {communicator->context, group->members->size, GROUP_SEQUENCE, group->members->id};
  int rank = member_list_find_rank(group->members, call_get_world_rank(call));
  return rank != MPI_UNDEFINED ? (struct collective_membership){key, group->members, rank}
                               : (struct collective_membership){};
}

static uintptr_t get_window_or_file(const struct call* call)
{
  if (call_has_parameter(call, P_FREE_WIN) || call_has_parameter(call, P_FREE_FILE))
    return get_usable_handle(call->released);
  return get_usable_handle(call_get_slot(call, call_has_parameter(call, P_WIN) ? P_WIN : P_OPEN_FILE));
}

struct collective_membership collective_membership_find_for_call(const struct call* call)
{
  uintptr_t comm = (uintptr_t)call_get_pointer(call, P_COMM);
  switch (call->row->attributes.call_class) {
    case CLASS_GROUP_COLLECTIVE:
      return create_group_membership(call);
    case CLASS_COMM_FREE:
      return create_comm_membership(get_usable_handle(call->released), FREE_SEQUENCE);
    case CLASS_OBJECT_COLLECTIVE:
      const struct collective_membership* membership =
          g_hash_table_lookup(object_memberships, (void*)get_window_or_file(call));
      return membership != nullptr ? *membership : (struct collective_membership){};
    default:
      return create_comm_membership(comm, 0);
  }
}

void collective_membership_record_result(const struct call* call, uint64_t barrier_id)
{
  if (call_has_parameter(call, P_FREE_WIN) || call_has_parameter(call, P_FREE_FILE))
    g_hash_table_remove(object_memberships, (void*)get_window_or_file(call));
  bool creates_window = call_has_parameter(call, P_NEW_WIN);
  if (!creates_window && !call_has_parameter(call, P_NEW_FILE))
    return;
  struct handle_argument created = creates_window
                                       ? call_get_handle_at(call, KIND_WINDOW, call_get_pointer(call, P_NEW_WIN), 0)
                                       : call_get_handle_at(call, KIND_FILE, call_get_pointer(call, P_NEW_FILE), 0);
  struct collective_membership membership =
      create_comm_membership((uintptr_t)call_get_pointer(call, P_COMM), (stack_id)(FIRST_OBJECT_SEQUENCE + barrier_id));
  if (created.handle != 0)
    g_hash_table_insert(object_memberships, (void*)created.handle, g_memdup2(&membership, sizeof membership));
}
