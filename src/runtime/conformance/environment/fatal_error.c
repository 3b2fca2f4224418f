#include "runtime/conformance/environment/fatal_error.h"

#include <stdio.h>
#include <stdlib.h>

static thread_local struct fatal_error cause;

void fatal_error_abort_run(struct fatal_error error)
{
  cause = error;
  fflush(stdout);
  abort();
}

const struct fatal_error* fatal_error_get_cause(void)
{
  return cause.description != nullptr ? &cause : nullptr;
}
