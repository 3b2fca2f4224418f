#include "runtime/scheduler/delays.h"

#include "runtime/scheduler/choices.h"
#include "runtime/simgrid/sim_control.h"

#include <glib.h>

static constexpr double POLL_SECONDS = 1e-4; /* as in SMPI */
static constexpr double MISS_SECONDS = 1e-3;

struct rank_delays {
  unsigned empty_poll_count; /* consecutive ones */
  bool has_failed_poll;      /* in the current call, whose delay is then that of the poll */
  uint64_t last_pause_count;
  int remaining_long_delays;
};

static struct delays {
  struct rank_delays* ranks; /* by world rank */
  double longest_pause;
  uint64_t pause_count;
  uint64_t call_count;
} delays;

void delays_init(int rank_count)
{
  delays.ranks = g_new0(struct rank_delays, rank_count);
}

void delays_destroy(void)
{
  g_free(delays.ranks);
  delays = (struct delays){};
}

void delays_record_pause(double seconds)
{
  delays.longest_pause = MAX(delays.longest_pause, seconds);
  delays.pause_count++;
}

/* A few long delays for each pause suffice for a rank to fall behind the pausing one. */
static double update_time_unit(struct rank_delays* rank)
{
  constexpr int LONG_DELAYS_PER_PAUSE = 3;
  if (rank->last_pause_count != delays.pause_count)
    rank->remaining_long_delays = LONG_DELAYS_PER_PAUSE;
  rank->last_pause_count = delays.pause_count;
  return choices_get_time_unit(rank->remaining_long_delays > 0 ? delays.longest_pause : 0);
}

static void delay_rank(struct rank_delays* rank, double unit_count)
{
  if (unit_count == 0)
    return;
  double unit = update_time_unit(rank);
  sim_control_sleep_for(unit_count * unit);
  /* Another rank may have begun a longer pause meanwhile, which this delay must be able to exceed. */
  if (update_time_unit(rank) > unit)
    sim_control_sleep_for(unit_count * (update_time_unit(rank) - unit));
  rank->remaining_long_delays -= rank->remaining_long_delays > 0;
}

void delays_apply_after_call(int world_rank, bool is_local)
{
  struct rank_delays* rank = &delays.ranks[world_rank];
  delays.call_count++;
  double unit_count = rank->has_failed_poll ? 0 : choices_draw_call_delay(world_rank);
  rank->has_failed_poll = false;
  if (!is_local)
    delay_rank(rank, unit_count);
  else if (unit_count != 0)
    sim_control_sleep_for(unit_count * choices_get_time_unit(0));
}

void delays_apply_before_selection(int world_rank)
{
  delay_rank(&delays.ranks[world_rank], choices_draw_selection_delay());
}

void delays_apply_after_poll(int world_rank, enum poll_outcome outcome)
{
  struct rank_delays* rank = &delays.ranks[world_rank];
  rank->has_failed_poll = outcome != POLL_FOUND;
  rank->empty_poll_count = outcome == POLL_EMPTY ? rank->empty_poll_count + 1 : 0;
  /* The interval grows linearly, so that a long wait takes few polls. */
  sim_control_sleep_for(outcome == POLL_MISSED ? MISS_SECONDS : POLL_SECONDS * MAX(rank->empty_poll_count, 1));
}

uint64_t delays_get_activity_count(void)
{
  return delays.call_count + delays.pause_count;
}

double delays_get_max_inactivity(void)
{
  constexpr int MAX_TRANSFER_SECONDS = 10;
  constexpr int MAX_PAUSES_PER_DELAY = 20;
  return MAX_TRANSFER_SECONDS + MAX_PAUSES_PER_DELAY * delays.longest_pause;
}
