/* A blocking collective call that changes a shared file.
 *
 * Each member adds its argument and its error to the pending round, and waits for the others. The last one to arrive
 * executes the action, unless a member has an error. At that time no member is in another call, and each has read the
 * outcome of the previous round, so one pending and one completed round suffice. */
#ifndef SMPI_LEAKS_IO_FILE_COLLECTIVES_H
#define SMPI_LEAKS_IO_FILE_COLLECTIVES_H

#include "runtime/conformance/io/file.h"

/* `file` is that of the last member. `value` is the members' argument. Returns the result for all of them. */
typedef int64_t collective_action(struct file* file, int64_t value, GError** error);

struct collective_step {
  collective_action* action;
  const char* parameter_name; /* of `value`, which must be the same for all members; nullptr if there is none */
  int64_t value;
};

/* `*error` is the caller's own error, or nullptr. If it is nullptr, it is set to that of another member or of the
 * action, so the call fails on all members or on none. Returns the action's result. Other ranks run. */
int64_t file_collectives_run_step(struct file* file, struct collective_step step, GError** error);

#endif
