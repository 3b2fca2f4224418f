#include "runtime/conformance/rma/rma.h"

#include "runtime/conformance/rma/active_target.h"
#include "runtime/conformance/rma/locks.h"
#include "runtime/conformance/rma/passive_target.h"
#include "runtime/conformance/rma/polling.h"
#include "runtime/conformance/rma/transfers.h"
#include "runtime/conformance/rma/window_calls.h"

void rma_init(int rank_count)
{
  locks_init(rank_count);
  polling_init(rank_count);
  window_calls_init();
  active_target_init();
  passive_target_init();
  transfers_init();
}

void rma_destroy(void)
{
  window_calls_destroy();
  polling_destroy();
  locks_destroy();
}
