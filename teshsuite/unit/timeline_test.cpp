#include "rng.hpp"

#include <glib.h>
#include <gtest/gtest.h>
#include <vector>

extern "C" {
#include "report/model/timeline.h"
}

namespace
{

struct Sample {
  double start_time;
  uint64_t live_count;
};

void expect_steps_match_samples(const timeline& history, kind handle_kind, const std::vector<Sample>& samples)
{
  auto sample = samples.begin();
  uint64_t live_count = 0;
  for (int i = 0; i < history.step_count; i++) {
    uint64_t max_count = live_count;
    for (; sample != samples.end() && sample->start_time < (i + 1) * history.step_width; ++sample) {
      live_count = sample->live_count;
      max_count = std::max(max_count, live_count);
    }
    ASSERT_EQ(history.steps[i].max[handle_kind], max_count) << "step " << i;
    ASSERT_EQ(history.steps[i].last[handle_kind], live_count) << "step " << i;
  }
  EXPECT_TRUE(sample == samples.end());
}

TEST(Timeline, PreservesEveryPeakWithBoundedStepCount)
{
  for (unsigned seed = 0; seed < 20; seed++) {
    SCOPED_TRACE(seed);
    Rng rng(seed);
    g_autofree timeline* history = timeline_new();
    std::vector<Sample> samples[HANDLE_KIND_COUNT];
    double time = 0;
    for (int event = 0; event < 3000; event++) {
      time =
          rng.draw_one_in(400) ? time * rng.draw_between(2, 50) : time + (time / 500 + 1e-9) * rng.draw_between(0, 2);
      auto handle_kind = static_cast<kind>(rng.draw_between(0, HANDLE_KIND_COUNT - 1));
      uint64_t live_count = samples[handle_kind].empty() ? 0 : samples[handle_kind].back().live_count;
      int change = live_count > 0 && rng.draw_one_in(2) ? -1 : 1;
      samples[handle_kind].push_back({time, live_count + change});
      timeline_record_change(history, time, handle_kind, change);
      ASSERT_LE(history->step_count, TIMELINE_STEPS);
    }
    EXPECT_GT(history->step_count, TIMELINE_STEPS / 2);
    for (int handle_kind = 0; handle_kind < HANDLE_KIND_COUNT; handle_kind++)
      expect_steps_match_samples(*history, static_cast<kind>(handle_kind), samples[handle_kind]);
  }
}

TEST(Timeline, DoublesStepWidthExactlyAtCapacity)
{
  g_autofree timeline* history = timeline_new();
  double width = history->step_width;
  timeline_record_change(history, width * (TIMELINE_STEPS - 0.5), KIND_OP, 1);
  EXPECT_EQ(history->step_count, TIMELINE_STEPS);
  EXPECT_EQ(history->step_width, width);
  timeline_record_change(history, width * TIMELINE_STEPS, KIND_OP, 1);
  EXPECT_EQ(history->step_count, TIMELINE_STEPS / 2 + 1);
  EXPECT_EQ(history->step_width, 2 * width);
}

} // namespace
