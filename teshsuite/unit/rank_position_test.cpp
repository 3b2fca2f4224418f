#include <glib.h>
#include <gtest/gtest.h>

extern "C" {
#include "report/model/result.h"
}

namespace
{

TEST(RankPositions, AreJoinedByVisibleFramesAndSortedByRankCount)
{
  frame line_1{.function = "main", .file = "a.c", .object = "a", .line = 1};
  frame line_2{.function = "main", .file = "a.c", .object = "a", .line = 2};
  const trace barrier{"MPI_Barrier", 1, &line_1};
  const trace receive{"MPI_Recv", 1, &line_2};
  const trace receive_with_hidden_frame{"MPI_Recv", 1, &line_2, 1, &line_1};
  result stopped{};
  result_init(&stopped);
  item location{};
  for (const trace* stack : {&barrier, &receive_with_hidden_frame, &receive, &receive}) {
    rank_position_list_add_rank(stopped.positions, stack, &location);
    location.rank++;
  }
  EXPECT_EQ(stopped.positions->len, 3U);

  rank_position_list_join_and_sort(stopped.positions);
  std::vector<std::string> descriptions;
  for (guint i = 0; i < stopped.positions->len; i++) {
    const auto* position = static_cast<rank_position*>(stopped.positions->pdata[i]);
    descriptions.push_back(position->trace->call + (" x" + std::to_string(position->ranks->len)) + ", first " +
                           std::to_string(position->first.rank));
  }
  EXPECT_EQ(descriptions, (std::vector<std::string>{"MPI_Recv x3, first 1", "MPI_Barrier x1, first 0"}));
  result_destroy(&stopped);
}

} // namespace
