#include "runtime/conformance/requests/requests.h"

#include "runtime/conformance/requests/completion_calls.h"
#include "runtime/conformance/requests/engine.h"
#include "runtime/conformance/requests/generalized.h"
#include "runtime/conformance/requests/orphans.h"

void requests_init(int rank_count)
{
  engine_init(rank_count);
  orphans_init(rank_count);
  completion_calls_install();
  generalized_init();
}

void requests_destroy(void)
{
  generalized_destroy();
  orphans_destroy();
  engine_destroy();
}
