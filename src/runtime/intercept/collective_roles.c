#include "runtime/intercept/collective_roles.h"

#include "common/mpi/constants.h"
#include "runtime/intercept/module_header.h"

enum member_role collective_roles_get_declared(const struct call* call, const struct communicator* communicator)
{
  if (!call_has_parameter(call, P_ROOT))
    return MEMBER_NON_ROOT;
  int root = call_get_int(call, P_ROOT);
  if (!communicator->is_inter)
    return root == communicator->rank ? MEMBER_ROOT : MEMBER_NON_ROOT;
  if (root == MPI_PROC_NULL)
    return MEMBER_IDLE;
  if (root == SMPI_LEAKS_ROOT)
    return MEMBER_ROOT;
  return root != 0 || module_header_is_used_by_caller(call) ? MEMBER_NON_ROOT : MEMBER_UNRESOLVED;
}

void collective_roles_add_evidence(struct root_evidence* evidence, int group_index, enum member_role role)
{
  if (role == MEMBER_ROOT || role == MEMBER_IDLE)
    evidence->has_root[group_index] = true;
  else if (role == MEMBER_NON_ROOT || evidence->has_ambiguous_member[group_index])
    evidence->has_root[1 - group_index] = true;
  else
    evidence->has_ambiguous_member[group_index] = true;
}

enum member_role collective_roles_resolve(const struct root_evidence* evidence, int group_index)
{
  if (evidence->has_root[0] == evidence->has_root[1])
    return MEMBER_UNRESOLVED;
  return evidence->has_root[group_index] ? MEMBER_ROOT : MEMBER_NON_ROOT;
}

enum member_role collective_roles_predict(const struct call* call, const struct communicator* communicator)
{
  enum member_role role = collective_roles_get_declared(call, communicator);
  const struct shared_collective* shared =
      role == MEMBER_UNRESOLVED ? shared_collective_find_next(communicator) : nullptr;
  if (shared == nullptr)
    return role;
  struct root_evidence evidence = shared->root_evidence;
  int group_index = shared_collective_get_group_index(communicator->local_offset);
  collective_roles_add_evidence(&evidence, group_index, role);
  return collective_roles_resolve(&evidence, group_index);
}
