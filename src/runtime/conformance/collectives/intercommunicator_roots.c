#include "runtime/conformance/collectives/intercommunicator_roots.h"

#include "runtime/conformance/collectives/linear_algorithms.h"
#include "runtime/conformance/collectives/shared_result.h"
#include "runtime/conformance/collectives/validation.h"
#include "runtime/conformance/environment/errors.h"
#include "runtime/intercept/collective_roles.h"
#include "runtime/stacktrace/fault_guard.h"

struct deferred_collective {
  struct shared_collective* shared;
  int group_index;
  enum member_role receiving_role;
  struct shared_result* result;
};

struct role_test {
  struct collective collective;
  enum member_role role;
  bool is_valid;
};

static void set_role(struct collective* collective, enum member_role role)
{
  collective_shape_init(&collective->shape, collective->call, collective->shape.communicator, role);
}

static void run_role_test(void* context)
{
  struct role_test* test = context;
  set_role(&test->collective, test->role);
  test->is_valid = validation_check_collective(test->collective.call, &test->collective.shape) == MPI_SUCCESS;
}

/* The arguments that only the other role uses may be wild pointers. */
static bool has_valid_arguments(const struct collective* collective, enum member_role role)
{
  struct role_test test = {*collective, role};
  return fault_guard_run_callback(run_role_test, &test) && test.is_valid;
}

static enum member_role infer_role_from_arguments(const struct collective* collective)
{
  if (!has_valid_arguments(collective, MEMBER_ROOT))
    return MEMBER_NON_ROOT;
  return has_valid_arguments(collective, MEMBER_NON_ROOT) ? MEMBER_UNRESOLVED : MEMBER_ROOT;
}

static int describe_unresolved_root(const struct root_evidence* evidence)
{
  if (evidence->has_root[0])
    return errors_describe_error(MPI_ERR_ROOT, "the root arguments disagree on which group of comm has the root");
  return errors_describe_error(MPI_ERR_ROOT,
                               "root is 0 in both groups of comm, and SMPI's mpi.h also defines MPI_ROOT as 0: build "
                               "the program with the compiler wrappers of smpi-leaks");
}

static void store_input(void* collective)
{
  shared_result_store_input(collective);
}

static int finish_deferred_collective(void* state, [[maybe_unused]] MPI_Status* status)
{
  struct deferred_collective* deferred = state;
  enum member_role role = collective_roles_resolve(&deferred->shared->root_evidence, deferred->group_index);
  int error = MPI_SUCCESS;
  if (role == MEMBER_UNRESOLVED)
    error = describe_unresolved_root(&deferred->shared->root_evidence);
  else if (role == deferred->receiving_role)
    error = shared_result_fetch_output(deferred->result);
  shared_result_free(deferred->result);
  shared_collective_unref(deferred->shared);
  g_free(deferred);
  return error;
}

static int defer_collective(struct collective* collective)
{
  struct communicator* communicator = collective->shape.communicator;
  enum member_role role = collective->shape.role;
  bool is_root_sending = collective_pattern_is_sent_by_root(collective->shape.pattern);
  enum member_role sending_role = is_root_sending ? MEMBER_ROOT : MEMBER_NON_ROOT;
  struct deferred_collective* deferred = g_new(struct deferred_collective, 1);
  *deferred = (struct deferred_collective){shared_collective_ref(collective->shared),
                                           shared_collective_get_group_index(communicator->local_offset),
                                           is_root_sending ? MEMBER_NON_ROOT : MEMBER_ROOT};
  collective->shared->is_deferred = true;
  if (role == sending_role || role == MEMBER_UNRESOLVED) {
    set_role(collective, sending_role);
    fault_guard_run_callback(store_input, collective);
  }
  if (role == deferred->receiving_role || role == MEMBER_UNRESOLVED) {
    set_role(collective, deferred->receiving_role);
    deferred->result = shared_result_create(collective);
  }
  struct request* request = request_new(communicator, finish_deferred_collective, deferred);
  collective_await_members(collective->shared, request);
  collective_add_barrier_transfers(request, communicator);
  return request_wait_or_publish(request, collective->request_variable, MPI_STATUS_IGNORE);
}

int intercommunicator_roots_run_collective(struct collective* collective)
{
  struct shared_collective* shared = collective_get_shared(collective);
  struct root_evidence* evidence = &shared->root_evidence;
  int group_index = shared_collective_get_group_index(collective->shape.communicator->local_offset);
  enum member_role role = collective->shape.role;
  if (role == MEMBER_UNRESOLVED && collective_roles_resolve(evidence, group_index) == MEMBER_UNRESOLVED)
    role = infer_role_from_arguments(collective);
  collective_roles_add_evidence(evidence, group_index, role);
  bool is_blocking = collective->request_variable == nullptr;
  if (is_blocking && !evidence->has_root[0] && !evidence->has_root[1])
    collective_wait_for_members(collective);
  if (is_blocking)
    collective_notify_waiters(shared);
  enum member_role resolved_role = collective_roles_resolve(evidence, group_index);
  if (resolved_role == MEMBER_UNRESOLVED && (is_blocking || evidence->has_root[0]))
    return describe_unresolved_root(evidence);
  if (collective->shape.role == MEMBER_UNRESOLVED) {
    set_role(collective, resolved_role);
    int error = validation_check_collective(collective->call, &collective->shape);
    if (error != MPI_SUCCESS)
      return error;
  }
  if (shared->is_deferred || resolved_role == MEMBER_UNRESOLVED)
    return defer_collective(collective);
  return linear_algorithms_run_collective(collective, TAG_COLLECTIVE);
}
