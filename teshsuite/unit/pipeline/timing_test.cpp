// The scheduler's choices, delays, inboxes and virtual clock.
#include "fake_smpi.hpp"

#include <algorithm>
#include <map>
#include <sstream>

extern "C" {
#include "runtime/scheduler/choices.h"
#include "runtime/scheduler/delays.h"
#include "runtime/scheduler/inboxes.h"
#include "runtime/scheduler/virtual_clock.h"
}

namespace
{
// Schedule 2 buffers every send, delays every call, scales its delays to pauses, and misses 4 polls. Schedule 16 misses
// 1,200.
constexpr double TIME_UNIT_OF_SCHEDULE_2 = 256e-6;

std::string list_first_choices(int schedule)
{
  choices_init(schedule);
  std::ostringstream text;
  for (int world_rank = 0; world_rank < 3; world_rank++) {
    text << choices_should_buffer_send() << ' ' << choices_should_synchronize() << ' ' << choices_draw_first_index(10)
         << ' ' << choices_draw_call_delay(world_rank) * 4096 << ' ' << choices_draw_selection_delay() << ' '
         << choices_draw_miss_count() << "; ";
  }
  text << choices_should_buffer_large_sends() << ' ' << choices_get_time_unit(0) * 1e6;
  choices_destroy();
  return text.str();
}

// Replay commands and stored reports name schedules by number.
TEST(Choices, ScheduleNumbersKeepTheirMeaning)
{
  const std::map<int, std::string> expected{
      {1, "0 1 0 0 0 0; 0 1 0 0 0 0; 0 1 0 0 0 0; 0 0"},
      {2, "1 0 3 15504 0 4; 1 0 3 824 0 4; 1 0 6 0 0 4; 0 256"},
      {3, "1 0 1 421 3 0; 1 0 6 574 11 0; 1 0 3 0 7 0; 1 2048"},
      {4, "0 0 2 682 12 0; 0 0 7 1436 0 0; 1 0 1 0 0 0; 0 64"},
      {5, "1 1 3 0 8 128; 1 1 2 0 8 128; 1 0 4 1920 8 128; 0 8192"},
      {8, "0 0 9 0 0 0; 0 0 8 2900 0 2; 0 0 1 0 0 0; 0 4096"},
      {16, "1 0 1 0 0 1200; 1 0 9 1876 0 1200; 1 0 4 2208 0 1200; 0 8192"},
      {1000, "1 0 2 0 0 1; 1 0 5 0 0 1; 1 1 8 0 0 1; 1 1024"},
  };
  for (const auto& [schedule, choices] : expected)
    EXPECT_EQ(list_first_choices(schedule), choices) << "schedule " << schedule;
}

int count_missed_polls()
{
  int missed_count = 0;
  for (int miss_count = choices_draw_miss_count(); choices_consume_miss(&miss_count);)
    missed_count++;
  return missed_count;
}

TEST(Choices, FewPollsMissOnceTheBudgetOfARunIsUsed)
{
  choices_init(16);
  std::vector<int> missed_counts(5);
  std::ranges::generate(missed_counts, count_missed_polls);
  EXPECT_EQ(missed_counts, (std::vector{1200, 1200, 1200, 402, 2}));
  choices_destroy();
}

TEST(Choices, DisablingLongWaitsLimitsMissesAndTheTimeUnit)
{
  choices_init(2);
  EXPECT_EQ(choices_get_time_unit(5), 5);
  choices_disable_long_waits();
  EXPECT_EQ(choices_get_time_unit(5), TIME_UNIT_OF_SCHEDULE_2);
  EXPECT_EQ(count_missed_polls(), 2);
  choices_destroy();
}

class Delays : public FakeSmpi
{
protected:
  // A delay after a call lasts at most 4 time units, and at least 1/4096 of one unless it is 0.
  static constexpr double PAUSE_SECONDS = 1000;
  static constexpr double MAX_SHORT_DELAY = 4 * TIME_UNIT_OF_SCHEDULE_2;

  // Applies the delays of 100 calls, and returns how many were scaled to the pause.
  long count_long_delays(int world_rank, bool is_local)
  {
    sleeps.clear();
    for (int i = 0; i < 100; i++)
      delays_apply_after_call(world_rank, is_local);
    EXPECT_FALSE(sleeps.empty());
    return std::ranges::count_if(sleeps, [](double seconds) { return seconds > MAX_SHORT_DELAY; });
  }
};

TEST_F(Delays, TheStrictScheduleHasNone)
{
  start_scheduler(1);
  delays_record_pause(PAUSE_SECONDS);
  delays_apply_after_call(0, false);
  delays_apply_before_selection(0);
  EXPECT_TRUE(sleeps.empty());
  EXPECT_EQ(delays_get_activity_count(), 2U);
}

TEST_F(Delays, EachRankHasThreeLongDelaysAfterAPauseButNoneAfterALocalCall)
{
  start_scheduler(2);
  EXPECT_EQ(count_long_delays(0, false), 0);
  delays_record_pause(PAUSE_SECONDS);
  EXPECT_EQ(count_long_delays(0, true), 0);
  EXPECT_EQ(count_long_delays(0, false), 3);
  EXPECT_EQ(count_long_delays(1, false), 3);
  EXPECT_EQ(count_long_delays(0, false), 0);
  EXPECT_GT(delays_get_max_inactivity(), 4 * PAUSE_SECONDS);
}

TEST_F(Delays, ConsecutiveEmptyPollsTakeLonger)
{
  start_scheduler(1);
  for (poll_outcome outcome : {POLL_EMPTY, POLL_EMPTY, POLL_EMPTY, POLL_MISSED, POLL_EMPTY, POLL_FOUND})
    delays_apply_after_poll(0, outcome);
  EXPECT_EQ(sleeps, (std::vector{1e-4, 2 * 1e-4, 3 * 1e-4, 1e-3, 1e-4, 1e-4}));
}

TEST_F(Delays, AFailedPollHasNoFurtherDelay)
{
  start_scheduler(2);
  for (int i = 0; i < 100; i++) {
    delays_apply_after_poll(0, POLL_MISSED);
    delays_apply_after_call(0, false);
  }
  EXPECT_EQ(sleeps, std::vector(100, 1e-3));
}

using Inboxes = FakeSmpi;

TEST_F(Inboxes, TheMessagesOfASenderBecomeVisibleTogether)
{
  constexpr int CONTEXT = 5;
  start_scheduler(2);
  inboxes_record_send(1, 0, CONTEXT, 1);
  inboxes_record_send(1, 0, CONTEXT, 1);
  EXPECT_EQ(inboxes_find_entry(0, CONTEXT, 1)->miss_count, 4);
  inboxes_record_receive(0, CONTEXT, 1);
  EXPECT_EQ(inboxes_find_entry(0, CONTEXT, 1)->miss_count, 0);
  inboxes_record_receive(0, CONTEXT, 1);
  EXPECT_EQ(inboxes_find_entry(0, CONTEXT, 1), nullptr);
  EXPECT_EQ(inboxes_get_send_count(0), 2U);
}

TEST_F(Inboxes, ARanksOwnMessageIsNeverHiddenAndContextsAreSeparate)
{
  start_scheduler(2);
  inboxes_record_send(2, 0, 5, 2);
  inboxes_record_send(1, 0, 6, 1);
  inboxes_record_send(0, 0, 5, 0);
  EXPECT_EQ(inboxes_find_entry(0, 5, 0)->miss_count, 0);
  int count = 0;
  int* sources = inboxes_list_sources(0, 5, &count);
  EXPECT_EQ(std::vector(sources, sources + count), (std::vector{2, 0}));
  g_free(sources);
}

class VirtualClock : public FakeSmpi
{
protected:
  static constexpr double MIN_INTERVAL = 1.1e-3;
  static constexpr double TOLERANCE = 1e-9;

  void SetUp() override
  {
    FakeSmpi::SetUp();
    this_run.options.virtual_clock = true;
    start_scheduler(0);
  }

  double read_clock(int world_rank, stack_id stack)
  {
    double offset = virtual_clock_advance_offset(world_rank, stack);
    return time + offset;
  }

  // Returns the last interval between the readings of a loop, each of whose iterations makes the call `id`.
  double run_timed_loop(int iteration_count, call_id id)
  {
    double interval = 0;
    double last_reading = read_clock(0, 1);
    for (int i = 0; i < iteration_count; i++) {
      virtual_clock_record_call(0, &call_rows[id]);
      interval = read_clock(0, 1) - last_reading;
      last_reading += interval;
    }
    return interval;
  }
};

TEST_F(VirtualClock, TheIntervalDoublesUpToALimit)
{
  EXPECT_NEAR(run_timed_loop(3, CALL_Comm_rank), 8 * MIN_INTERVAL, TOLERANCE);
  EXPECT_NEAR(run_timed_loop(30, CALL_Comm_rank), 17, TOLERANCE);
}

TEST_F(VirtualClock, ALoopThatCommunicatesHasALowerLimitAndTakesNoSimulatedTime)
{
  EXPECT_NEAR(run_timed_loop(30, CALL_Recv), 4.2, TOLERANCE);
  EXPECT_EQ(time, 0);
}

TEST_F(VirtualClock, APollingLoopHasTheMinimumIntervalInSimulatedTime)
{
  EXPECT_NEAR(run_timed_loop(30, CALL_Iprobe), MIN_INTERVAL, TOLERANCE);
  EXPECT_NEAR(time, 30 * MIN_INTERVAL, TOLERANCE);
}

TEST_F(VirtualClock, OnlyACallThatWaitsSynchronizesTheRanks)
{
  run_timed_loop(20, CALL_Recv);
  double reading = read_clock(0, 2);
  virtual_clock_record_call(1, &call_rows[CALL_Ibarrier]);
  EXPECT_NEAR(read_clock(1, 1), MIN_INTERVAL, TOLERANCE);
  virtual_clock_record_call(1, &call_rows[CALL_Barrier]);
  EXPECT_GE(read_clock(1, 2), reading);
}

TEST_F(VirtualClock, ScheduleZeroInterceptsOnlyTheCallsThatItObserves)
{
  EXPECT_NE(pipeline.handlers[CALL_Recv][STAGE_SCHEDULER], nullptr);
  EXPECT_EQ(pipeline.handlers[CALL_Isend][STAGE_SCHEDULER], nullptr);
}
} // namespace
