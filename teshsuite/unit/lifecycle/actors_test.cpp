#include "fake_simulation.hpp"

using Actors = FakeSimulation;

TEST_F(Actors, RankCountIsZeroUntilDeployment)
{
  EXPECT_EQ(actors_get_rank_count(), 0);
  deploy_ranks(3, 5);
  EXPECT_EQ(actors_get_rank_count(), 3);
}

TEST_F(Actors, AnotherActorHasTheRankOfItsAncestor)
{
  deploy_ranks(3, 5);
  actors[8] = {8, 6, {}};
  actors[9] = {9, 8, {}};
  actors[10] = {10, 0, {}};
  EXPECT_EQ(actors_get_rank(9), 1);
  EXPECT_EQ(actors_get_rank(7), 2);
  EXPECT_EQ(actors_get_rank(10), NO_RANK);
  EXPECT_EQ(actors_get_current_rank(), NO_RANK);
}

TEST_F(Actors, OnlyTheMainActorEndsItsRankOnce)
{
  deploy_ranks(2, 1);
  actors[3] = {3, 2, {}};
  current_pid = 3;
  ASSERT_EQ(actors_get_current_rank(), 1);
  EXPECT_FALSE(actors_record_end(1));
  EXPECT_FALSE(actors_has_ended(1));
  current_pid = 2;
  EXPECT_TRUE(actors_record_end(1));
  EXPECT_FALSE(actors_record_end(1));
  EXPECT_TRUE(actors_has_ended(1));
  EXPECT_FALSE(actors_has_ended(0));
}

TEST_F(Actors, InstancesOfACustomSimulatorGetConsecutiveRanks)
{
  sim_settings.is_custom_simulator = true;
  for (long pid : {20, 10}) {
    deploy_ranks(2, pid);
    current_pid = pid;
    EXPECT_EQ(actors_get_current_rank(), NO_RANK);
    actors_register_instance();
  }
  EXPECT_EQ(actors_get_rank(21), 1);
  EXPECT_EQ(actors_get_rank(10), 2);
  actors.erase(11);
  EXPECT_TRUE(actors_has_ended(3));
  EXPECT_FALSE(actors_has_ended(2));
}
