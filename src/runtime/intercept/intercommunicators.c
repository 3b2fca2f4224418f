/* The observer of MPI_Intercomm_create, whose peer communicator is significant only on the local leader. */
#include "runtime/intercept/handle_arguments.h"
#include "runtime/intercept/observers.h"
#include "runtime/objects/communicator.h"

/* An invalid handle becomes MPI_COMM_NULL, which the leader rejects on behalf of its whole group. */
static void check_peer_communicator(struct call* call)
{
  if (call_get_slot(call, P_COMM) == 0 ||
      communicator_from_handle(call_get_pointer(call, P_COMM))->rank != call_get_int(call, P_LOCAL_LEADER))
    return;
  struct handle_argument peer = {(uintptr_t)call_get_pointer(call, P_PEER_COMM)};
  if (handle_arguments_check_use(call, KIND_COMMUNICATOR, &peer) == 0)
    call_set_pointer(call, P_PEER_COMM, MPI_COMM_NULL);
}

const struct observer observer_intercomm_create = {check_peer_communicator, nullptr};
