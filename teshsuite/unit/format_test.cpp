#include "glib_values.hpp"

#include <gtest/gtest.h>

extern "C" {
#include "report/formats/format.h"
#include "report/formats/format_rank.h"
#include "report/model/instance.h"
#include "report/model/per_rank_counts.h"
}

namespace
{

class Format : public testing::Test
{
protected:
  void SetUp() override { format_init("/home/user/build", false); }
  void TearDown() override { format_destroy(); }

  static std::string format_location(const char* file)
  {
    const frame location{.file = file, .object = "solver", .offset = 0x11a9, .line = 41};
    return take_text(format_source_location(&location));
  }
};

TEST_F(Format, PathsAreRelativeUnlessOnlyTheRootIsCommon)
{
  EXPECT_EQ(format_location("/home/user/build/a.c"), "a.c:41");
  EXPECT_EQ(format_location("/home/user/src/a.c"), "../src/a.c:41");
  EXPECT_EQ(format_location("/opt/a.c"), "/opt/a.c:41");
  EXPECT_EQ(format_location(nullptr), "solver+0x11a9");
}

TEST_F(Format, ReproducibleLocationsHaveNoDirectoryOrOffset)
{
  format_init("/home/user/build", true);
  EXPECT_EQ(format_location("/opt/a.c"), "a.c:41");
  EXPECT_EQ(format_location(nullptr), "solver");
}

TEST_F(Format, RanksAreRangesWithinEachInstance)
{
  g_autoptr(GArray) counts = per_rank_counts_new();
  for (int rank : {0, 1, 2, 4})
    per_rank_counts_get_or_insert(counts, rank);
  const instance jobs[] = {{"ocean", 0, 3}, {"ice", 3, 2}};
  g_autoptr(GArray) instances = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(instance)), jobs, 2);
  format_set_instances(instances);
  EXPECT_EQ(take_text(format_ranks(counts)), "ranks 0-2 of ocean and rank 1 of ice");
  format_destroy();
  EXPECT_EQ(take_text(format_ranks(counts)), "ranks 0-2,4");
}

} // namespace
