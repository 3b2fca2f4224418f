#include "runtime/conformance/communicators/intercommunicators.h"

#include "runtime/conformance/communicators/argument_checks.h"
#include "runtime/conformance/communicators/construction.h"
#include "runtime/conformance/requests/request.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/simgrid/sim_transport.h"

/* What a leader sends to the remote leader, which broadcasts it to its own group. */
struct group_offer {
  struct member_list* members; /* each recipient gets a reference; nullptr after an error */
  int tag;
  int error_code;
};

static int check_remote_leader(const struct communicator* peer, int remote_leader, int tag)
{
  if (peer == nullptr)
    return errors_describe_error(MPI_ERR_COMM, "peer_comm is null, freed or not a communicator");
  RETURN_IF_ERROR(require_rank(remote_leader, peer->peers->size, "remote_leader"));
  return require_non_negative(tag, "tag", MPI_ERR_TAG);
}

static int check_offer(const struct communicator* local, int tag, struct group_offer offer)
{
  if (offer.tag != tag)
    return errors_describe_error(MPI_ERR_TAG, "tag is %d, but the remote leader passes %d", tag, offer.tag);
  int common_count = member_list_count_common(local->local_members, offer.members);
  return common_count == 0 ? MPI_SUCCESS
                           : errors_describe_error(
                                 MPI_ERR_COMM, "%d members of local_comm are also in the remote group", common_count);
}

/* Called by the local leader. Returns the offer of the remote leader, or an error. */
static struct group_offer exchange_offers(struct communicator* local, struct communicator* peer, int remote_leader,
                                          int tag)
{
  int error_code = check_remote_leader(peer, remote_leader, tag);
  if (error_code != MPI_SUCCESS)
    return (struct group_offer){.error_code = error_code};
  struct group_offer own = {member_list_ref(local->local_members), tag};
  struct group_offer remote = {};
  struct request* request = request_new(local, nullptr, nullptr);
  request_add_receive(request, typed_buffer_from_arguments(&remote, sizeof remote, MPI_BYTE), peer,
                      peer->peer_offset + remote_leader, TAG_COMMUNICATOR);
  request_add_send(request, typed_buffer_from_arguments(&own, sizeof own, MPI_BYTE), peer,
                   peer->peer_offset + remote_leader, TAG_COMMUNICATOR);
  request_wait_or_publish(request, nullptr, MPI_STATUS_IGNORE);
  remote.error_code = check_offer(local, tag, remote);
  if (remote.error_code != MPI_SUCCESS)
    g_clear_pointer(&remote.members, member_list_unref);
  for (int rank = 1; remote.members != nullptr && rank < local->size; rank++)
    member_list_ref(remote.members);
  return remote;
}

/* `peer_comm`, `remote_leader` and `tag` are significant only on the local leader. */
static int create_intercommunicator(MPI_Comm local_comm, int local_leader, MPI_Comm peer_comm, int remote_leader,
                                    int tag, MPI_Comm* newintercomm)
{
  struct communicator* local = communicator_from_handle(local_comm);
  RETURN_IF_ERROR(require_intracommunicator(local, "local_comm"));
  RETURN_IF_ERROR(require_rank(local_leader, local->size, "local_leader"));
  struct group_offer remote = {};
  if (local->rank == local_leader)
    remote = exchange_offers(local, communicator_from_handle(peer_comm), remote_leader, tag);
  sim_transport_broadcast_bytes(local->transport, &remote, sizeof remote, local_leader);
  if (remote.members == nullptr)
    return local->rank == local_leader
               ? remote.error_code
               : errors_describe_error(remote.error_code, "the call has failed on local_leader %d", local_leader);
  *newintercomm = construction_publish_communicator(
      construction_create_intercommunicator(local->local_members, remote.members), local);
  member_list_unref(remote.members);
  return MPI_SUCCESS;
}

/* A split orders equal keys by their rank in the transport, so each group stays contiguous and in order. */
static int merge_groups(MPI_Comm intercomm, int high, MPI_Comm* newintracomm)
{
  const struct communicator* parent = communicator_from_handle(intercomm);
  RETURN_IF_ERROR(require_intercommunicator(parent, "intercomm"));
  struct communicator* merged = nullptr;
  RETURN_IF_ERROR(construction_split_transport(parent, 0, high != 0, &merged));
  *newintracomm = construction_publish_communicator(merged, parent);
  return MPI_SUCCESS;
}

static int test_intercommunicator(MPI_Comm comm, int* flag)
{
  *flag = communicator_from_handle(comm)->is_inter;
  return MPI_SUCCESS;
}

static int get_remote_size(MPI_Comm comm, int* size)
{
  const struct communicator* communicator = communicator_from_handle(comm);
  RETURN_IF_ERROR(require_intercommunicator(communicator, "comm"));
  *size = communicator->peers->size;
  return MPI_SUCCESS;
}

static int get_remote_group(MPI_Comm comm, MPI_Group* group)
{
  const struct communicator* communicator = communicator_from_handle(comm);
  RETURN_IF_ERROR(require_intercommunicator(communicator, "comm"));
  *group = group_create_handle(communicator->peers);
  return MPI_SUCCESS;
}

void intercommunicators_install_implementations(void)
{
  PIPELINE_IMPLEMENT(Intercomm_create, create_intercommunicator);
  PIPELINE_IMPLEMENT(Intercomm_merge, merge_groups);
  PIPELINE_IMPLEMENT(Comm_test_inter, test_intercommunicator);
  PIPELINE_IMPLEMENT(Comm_remote_size, get_remote_size);
  PIPELINE_IMPLEMENT(Comm_remote_group, get_remote_group);
}
