#include "fake_runtime.hpp"

extern "C" {
#include "report/model/instance.h"
#include "runtime/simgrid/sim_settings.h"
}

namespace
{

using Ranks = StateTest;

TEST_F(Ranks, NoRankIsCurrentAfterTrackingStops)
{
  fake_runtime.current_world_rank = 1;
  EXPECT_EQ(ranks_get_current()->world_rank, 1);
  ranks_stop_tracking();
  EXPECT_EQ(ranks_get_current(), nullptr);
}

TEST_F(Ranks, InstanceWithReusedNameGetsSuffixAndNextWorldRanks)
{
  sim_settings.is_custom_simulator = true;
  fake_runtime.current_world_rank = NO_RANK;
  ranks_register_instance();
  fake_runtime.rank_count = 5;
  ranks_register_instance();
  ASSERT_EQ(ranks.instances->len, 2U);
  EXPECT_STREQ(g_array_index(ranks.instances, instance, 0).name, "job");
  EXPECT_STREQ(g_array_index(ranks.instances, instance, 1).name, "job#2");
  EXPECT_EQ(ranks.all[4].first_world_rank, 2);
  EXPECT_EQ(ranks.all[4].world_size, 3);
}

} // namespace
