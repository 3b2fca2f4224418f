#include "runtime/conformance/communicators/constructors.h"

#include "runtime/conformance/collectives/collectives.h"
#include "runtime/conformance/communicators/argument_checks.h"
#include "runtime/conformance/communicators/construction.h"
#include "runtime/conformance/environment/properties.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/objects/topology.h"
#include "runtime/simgrid/sim.h"

/* Gives `duplicate` the topology and attributes of `comm`, and stores its handle. If a copy callback fails, the
 * attributes that were copied are deleted again, and the handle is MPI_COMM_NULL. */
static int publish_duplicate(struct communicator* duplicate, MPI_Comm comm, MPI_Comm* newcomm)
{
  struct communicator* parent = communicator_from_handle(comm);
  duplicate->topology = topology_ref(parent->topology);
  MPI_Comm handle = construction_publish_communicator(duplicate, parent);
  int error_code = properties_copy_attributes(parent, comm, duplicate);
  if (error_code != MPI_SUCCESS) {
    properties_delete_attributes(duplicate, handle);
    object_release_handle(duplicate);
  }
  *newcomm = error_code == MPI_SUCCESS ? handle : MPI_COMM_NULL;
  return error_code;
}

static int duplicate_communicator(MPI_Comm comm, MPI_Comm* newcomm)
{
  const struct communicator* parent = communicator_from_handle(comm);
  struct communicator* duplicate = construction_clone_communicator(parent);
  properties_copy_hints(parent, duplicate);
  return publish_duplicate(duplicate, comm, newcomm);
}

static int duplicate_with_hints(MPI_Comm comm, MPI_Info info, MPI_Comm* newcomm)
{
  struct communicator* duplicate = construction_clone_communicator(communicator_from_handle(comm));
  properties_merge_hints(duplicate, info);
  return publish_duplicate(duplicate, comm, newcomm);
}

/* The duplicate is complete at once. The request is a barrier, which takes the time of an agreement on the context. */
static int start_duplication(MPI_Comm comm, MPI_Comm* newcomm, MPI_Request* handle)
{
  struct communicator* parent = communicator_from_handle(comm);
  struct communicator* duplicate = construction_create_private(parent);
  properties_copy_hints(parent, duplicate);
  RETURN_IF_ERROR(publish_duplicate(duplicate, comm, newcomm));
  struct request* request = request_new(parent, nullptr, nullptr);
  collectives_add_barrier(request, parent);
  return request_wait_or_publish(request, handle, MPI_STATUS_IGNORE);
}

static int split_by_color(MPI_Comm comm, int color, int key, MPI_Comm* newcomm)
{
  if (color < 0 && color != MPI_UNDEFINED)
    return errors_describe_error(MPI_ERR_ARG, "color is %d, which is negative and not MPI_UNDEFINED", color);
  const struct communicator* parent = communicator_from_handle(comm);
  struct communicator* part = nullptr;
  int error_code = construction_split_communicator(parent, color, key, &part);
  *newcomm = construction_publish_communicator(part, parent);
  return error_code;
}

static int split_by_type(MPI_Comm comm, int split_type, int key, [[maybe_unused]] MPI_Info info, MPI_Comm* newcomm)
{
  if (split_type == MPI_UNDEFINED)
    return split_by_color(comm, MPI_UNDEFINED, key, newcomm);
  if (split_type != MPI_COMM_TYPE_SHARED)
    return errors_describe_error(MPI_ERR_ARG, "split_type is %d, and neither MPI_COMM_TYPE_SHARED nor MPI_UNDEFINED",
                                 split_type);
  return split_by_color(comm, (int)g_quark_from_string(sim_get_host_name()), key, newcomm);
}

static int check_subgroup(const struct communicator* parent, const struct member_list* members)
{
  if (parent->local_members->size == ranks_get_running()->world_size)
    return MPI_SUCCESS;
  int foreign_count = members->size - member_list_count_common(members, parent->local_members);
  return foreign_count == 0 ? MPI_SUCCESS
                            : errors_describe_error(MPI_ERR_GROUP, "%d of the %d members of group are not in comm",
                                                    foreign_count, members->size);
}

static int create_from_group(MPI_Comm comm, MPI_Group group, MPI_Comm* newcomm)
{
  const struct communicator* parent = communicator_from_handle(comm);
  struct member_list* members = group_from_handle(group)->members;
  RETURN_IF_ERROR(check_subgroup(parent, members));
  if (parent->is_inter) {
    int rank = member_list_find_rank(members, ranks_get_running()->world_rank);
    return split_by_color(comm, rank != MPI_UNDEFINED ? 0 : MPI_UNDEFINED, rank, newcomm);
  }
  *newcomm = construction_publish_communicator(construction_create_intracommunicator(members), parent);
  return MPI_SUCCESS;
}

/* `tag` only distinguishes the concurrent calls of several threads. */
static int create_within_group(MPI_Comm comm, MPI_Group group, int tag, MPI_Comm* newcomm)
{
  RETURN_IF_ERROR(require_intracommunicator(communicator_from_handle(comm), "comm"));
  RETURN_IF_ERROR(require_non_negative(tag, "tag", MPI_ERR_TAG));
  return create_from_group(comm, group, newcomm);
}

void constructors_install_implementations(void)
{
  PIPELINE_IMPLEMENT(Comm_dup, duplicate_communicator);
  PIPELINE_IMPLEMENT(Comm_dup_with_info, duplicate_with_hints);
  PIPELINE_IMPLEMENT(Comm_idup, start_duplication);
  PIPELINE_IMPLEMENT(Comm_split, split_by_color);
  PIPELINE_IMPLEMENT(Comm_split_type, split_by_type);
  PIPELINE_IMPLEMENT(Comm_create, create_from_group);
  PIPELINE_IMPLEMENT(Comm_create_group, create_within_group);
}
