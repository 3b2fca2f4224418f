#include "runtime/conformance/communicators/construction.h"

#include "runtime/conformance/communicators/creation_backlog.h"
#include "runtime/conformance/communicators/rendezvous.h"
#include "runtime/conformance/environment/properties.h"
#include "runtime/simgrid/sim_transport.h"
#include "runtime/state/ranks.h"

struct communicator* construction_create_intracommunicator(struct member_list* members)
{
  if (member_list_find_rank(members, ranks_get_running()->world_rank) == MPI_UNDEFINED)
    return nullptr;
  MPI_Comm transport = sim_transport_create_collectively(member_list_get_transport_group(members));
  struct communicator* communicator = communicator_new(transport, members);
  creation_backlog_record_creation(communicator);
  return communicator;
}

struct communicator* construction_create_from_first_ranks(const struct communicator* parent, int size)
{
  struct member_list* members = size == parent->size ? member_list_ref(parent->local_members)
                                                     : member_list_intern(parent->local_members->world_ranks, size);
  struct communicator* communicator = construction_create_intracommunicator(members);
  member_list_unref(members);
  return communicator;
}

struct communicator* construction_create_intercommunicator(struct member_list* local_members, struct member_list* peers)
{
  struct member_list* all_members = local_members->world_ranks[0] < peers->world_ranks[0]
                                        ? member_list_concatenate(local_members, peers)
                                        : member_list_concatenate(peers, local_members);
  struct communicator* communicator = construction_create_intracommunicator(all_members);
  member_list_unref(all_members);
  communicator_set_groups(communicator, local_members, peers);
  return communicator;
}

static struct communicator* copy_groups(struct communicator* communicator, const struct communicator* parent)
{
  if (parent->is_inter)
    communicator_set_groups(communicator, parent->local_members, parent->peers);
  return communicator;
}

struct communicator* construction_clone_communicator(const struct communicator* parent)
{
  return copy_groups(construction_create_intracommunicator(parent->all_members), parent);
}

struct communicator* construction_create_private(struct communicator* parent)
{
  struct rendezvous* rendezvous = rendezvous_join(parent, nullptr);
  if (rendezvous->data == nullptr)
    rendezvous->data = GINT_TO_POINTER(communicator_allocate_context());
  MPI_Comm transport = sim_transport_create_locally(member_list_get_transport_group(parent->all_members),
                                                    GPOINTER_TO_INT(rendezvous->data));
  rendezvous_leave(rendezvous);
  return copy_groups(communicator_new(transport, parent->all_members), parent);
}

static struct communicator* adopt_transport(MPI_Comm transport)
{
  int size = sim_transport_get_size(transport);
  g_autofree int* world_ranks = g_new(int, size);
  for (int rank = 0; rank < size; rank++)
    world_ranks[rank] = actors_get_rank(sim_transport_get_actor(transport, rank));
  struct member_list* members = member_list_intern(world_ranks, size);
  struct communicator* communicator = communicator_new(transport, members);
  member_list_unref(members);
  return communicator;
}

int construction_split_transport(const struct communicator* parent, int color, int key, struct communicator** result)
{
  MPI_Comm transport = MPI_COMM_NULL;
  int error_code = PMPI_Comm_split(parent->transport, color, key, &transport);
  *result = transport != MPI_COMM_NULL ? adopt_transport(transport) : nullptr;
  return error_code;
}

int construction_split_communicator(const struct communicator* parent, int color, int key, struct communicator** result)
{
  int error_code = construction_split_transport(parent, color, key, result);
  if (!parent->is_inter || *result == nullptr)
    return error_code;
  struct member_list* local_members = member_list_select((*result)->all_members, parent->local_members, true);
  struct member_list* peers = member_list_select((*result)->all_members, parent->peers, true);
  object_unref(*result);
  *result = peers->size != 0 ? construction_create_intercommunicator(local_members, peers) : nullptr;
  member_list_unref(local_members);
  member_list_unref(peers);
  return MPI_SUCCESS;
}

MPI_Comm construction_publish_communicator(struct communicator* communicator, const struct communicator* parent)
{
  if (communicator == nullptr)
    return MPI_COMM_NULL;
  properties_inherit_errhandler(communicator, parent);
  return object_publish_handle(communicator);
}
