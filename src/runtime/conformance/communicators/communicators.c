#include "runtime/conformance/communicators/communicators.h"

#include "runtime/conformance/communicators/constructors.h"
#include "runtime/conformance/communicators/creation_backlog.h"
#include "runtime/conformance/communicators/groups.h"
#include "runtime/conformance/communicators/intercommunicators.h"
#include "runtime/conformance/communicators/rendezvous.h"
#include "runtime/conformance/environment/errors.h"
#include "runtime/conformance/environment/properties.h"
#include "runtime/intercept/pipeline.h"

static int get_rank(MPI_Comm comm, int* rank)
{
  *rank = communicator_from_handle(comm)->rank;
  return MPI_SUCCESS;
}

static int get_size(MPI_Comm comm, int* size)
{
  *size = communicator_from_handle(comm)->size;
  return MPI_SUCCESS;
}

static int get_group(MPI_Comm comm, MPI_Group* group)
{
  *group = group_create_handle(communicator_from_handle(comm)->local_members);
  return MPI_SUCCESS;
}

static int compare_groups(const struct communicator* first, const struct communicator* second)
{
  if (first->is_inter != second->is_inter)
    return MPI_UNEQUAL;
  int local = member_list_compare(first->local_members, second->local_members);
  int remote = first->is_inter ? member_list_compare(first->peers, second->peers) : local;
  if (local == MPI_UNEQUAL || remote == MPI_UNEQUAL)
    return MPI_UNEQUAL;
  return local == MPI_IDENT && remote == MPI_IDENT ? MPI_CONGRUENT : MPI_SIMILAR;
}

static int compare_communicators(MPI_Comm comm1, MPI_Comm comm2, int* result)
{
  const struct communicator* first = communicator_from_handle(comm1);
  const struct communicator* second = communicator_from_handle(comm2);
  *result = first == second ? MPI_IDENT : compare_groups(first, second);
  return MPI_SUCCESS;
}

static int set_hints(MPI_Comm comm, MPI_Info info)
{
  properties_merge_hints(communicator_from_handle(comm), info);
  return MPI_SUCCESS;
}

static int get_hints(MPI_Comm comm, MPI_Info* info_used)
{
  *info_used = properties_publish_hints(communicator_from_handle(comm));
  return MPI_SUCCESS;
}

static int get_parent(MPI_Comm* parent)
{
  *parent = MPI_COMM_NULL;
  return MPI_SUCCESS;
}

/* Also MPI_Comm_disconnect, which the program may call only when all communication on `*comm` is complete. */
static int free_communicator(MPI_Comm* comm)
{
  struct communicator* communicator = communicator_from_handle(*comm);
  if (communicator_is_predefined(communicator))
    return errors_describe_error(MPI_ERR_COMM, "comm is the predefined %s",
                                 communicator == communicator_get_world() ? "MPI_COMM_WORLD" : "MPI_COMM_SELF");
  int error_code = properties_delete_attributes(communicator, *comm);
  if (error_code != MPI_SUCCESS) {
    errors_set_owner(communicator);
    return error_code;
  }
  object_release_handle(communicator);
  *comm = MPI_COMM_NULL;
  return MPI_SUCCESS;
}

void communicators_init(int rank_count)
{
  communicator_init_ranks(rank_count);
  rendezvous_init();
  creation_backlog_init(rank_count);
  groups_install_implementations();
  constructors_install_implementations();
  intercommunicators_install_implementations();
  PIPELINE_IMPLEMENT(Comm_rank, get_rank);
  PIPELINE_IMPLEMENT(Comm_size, get_size);
  PIPELINE_IMPLEMENT(Comm_group, get_group);
  PIPELINE_IMPLEMENT(Comm_compare, compare_communicators);
  PIPELINE_IMPLEMENT(Comm_set_info, set_hints);
  PIPELINE_IMPLEMENT(Comm_get_info, get_hints);
  PIPELINE_IMPLEMENT(Comm_get_parent, get_parent);
  PIPELINE_IMPLEMENT(Comm_free, free_communicator);
  PIPELINE_IMPLEMENT(Comm_disconnect, free_communicator);
}

void communicators_destroy(void)
{
  creation_backlog_destroy();
  rendezvous_destroy();
  communicator_destroy_ranks();
}
