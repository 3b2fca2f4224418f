#include "runtime/conformance/io/file_collectives.h"

#include "runtime/conformance/io/file_timing.h"

#include <inttypes.h>

static void add_member(struct collective_round* round, struct collective_step step, int rank, const GError* error)
{
  if (round->arrival_count++ == 0)
    round->value = step.value;
  if (round->error != nullptr)
    return;
  if (error != nullptr)
    g_set_error(&round->error, FILE_ERROR, error->code, "on rank %d, %s", rank, error->message);
  else if (step.parameter_name != nullptr && step.value != round->value)
    g_set_error(&round->error, FILE_ERROR, MPI_ERR_NOT_SAME,
                "%s is %" PRId64 " on rank %d, and %" PRId64 " on another rank", step.parameter_name, step.value, rank,
                round->value);
}

int64_t file_collectives_run_step(struct file* file, struct collective_step step, GError** error)
{
  struct collective_round* pending = &file->shared->pending_round;
  struct collective_round* completed = &file->shared->completed_round;
  add_member(pending, step, file->communicator->rank, *error);
  if (pending->arrival_count == file->communicator->size) {
    if (pending->error == nullptr)
      pending->value = step.action(file, pending->value, &pending->error);
    g_clear_error(&completed->error);
    *completed = *pending;
    *pending = (struct collective_round){};
  }
  file_timing_wait_for_members(file, *error == nullptr);
  if (*error == nullptr && completed->error != nullptr)
    *error = g_error_copy(completed->error);
  return completed->value;
}
