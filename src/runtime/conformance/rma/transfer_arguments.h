/* Reads and validates the arguments of a one-sided transfer. */
#ifndef SMPI_LEAKS_RMA_TRANSFER_ARGUMENTS_H
#define SMPI_LEAKS_RMA_TRANSFER_ARGUMENTS_H

#include "runtime/conformance/rma/target_memory.h"
#include "runtime/intercept/call.h"

struct one_sided_transfer {
  struct window* window;
  int target_rank;
  struct target_buffer target;         /* has no address if `target_rank` is MPI_PROC_NULL */
  struct typed_buffer origin;          /* the data that go to the target; without a type if there are none */
  struct typed_buffer result;          /* receives the target's data; without a type if nothing does */
  const struct reduction_operator* op; /* nullptr unless `origin` has data that do not replace the target's */
};

/* Returns an error code. `*transfer` must be zeroed. */
int transfer_arguments_parse_call(const struct call* call, struct one_sided_transfer* transfer);

#endif
