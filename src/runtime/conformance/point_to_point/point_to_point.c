#include "runtime/conformance/point_to_point/point_to_point.h"

#include "runtime/conformance/point_to_point/buffered_sends.h"
#include "runtime/conformance/point_to_point/exchanges.h"
#include "runtime/conformance/point_to_point/persistent.h"
#include "runtime/conformance/point_to_point/probing.h"
#include "runtime/conformance/point_to_point/receivers.h"
#include "runtime/state/ranks.h"

void point_to_point_init(int rank_count)
{
  receivers_init(rank_count);
  buffered_sends_init(rank_count);
  probing_init();
  transfers_install_calls();
  exchanges_install_calls();
  persistent_install_calls();
}

void point_to_point_destroy(void)
{
  buffered_sends_destroy();
  receivers_destroy();
}

bool point_to_point_needs_actor(int world_rank)
{
  return ranks.all[world_rank].has_orphan_requests || receivers[world_rank].sender_count != 0;
}

void point_to_point_record_exit(int world_rank)
{
  receivers[world_rank].has_exited = true;
}
