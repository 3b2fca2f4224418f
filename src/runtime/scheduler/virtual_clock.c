#include "runtime/scheduler/virtual_clock.h"

#include "runtime/scheduler/choices.h"
#include "runtime/simgrid/sim.h"
#include "runtime/simgrid/sim_control.h"

/* In seconds. An interval that holds communication is more often compared with a timeout than calibrated. */
static constexpr double MIN_INTERVAL = 1.1e-3;
static constexpr double MAX_COMMUNICATION_INTERVAL = 4.2;
static constexpr double MAX_COMPUTATION_INTERVAL = 17;

/* The fraction of a growing interval for which a loop without MPI calls sleeps, so that the other ranks progress. */
static constexpr double SPIN_SLEEP_FRACTION = 1.0 / 64;

static constexpr int MIN_TIMED_POLL_COUNT = 3;

struct rank_clock {
  double offset;
  double last_reading;
  stack_id last_stack;
  GHashTable* intervals; /* by stack: its latest minimum interval since the last poll */
  bool has_polled;       /* since the last reading, like has_waited */
  bool has_waited;
  int timed_poll_count; /* the readings that followed a poll since the rank last waited */
};

static struct virtual_clock {
  struct rank_clock* ranks; /* by world rank; nullptr if the clock is disabled */
  int rank_count;
  double max_offset;
} virtual_clock;

void virtual_clock_init(int rank_count)
{
  virtual_clock = (struct virtual_clock){g_new0(struct rank_clock, rank_count), rank_count};
}

void virtual_clock_destroy(void)
{
  for (int world_rank = 0; world_rank < virtual_clock.rank_count; world_rank++)
    g_clear_pointer(&virtual_clock.ranks[world_rank].intervals, g_hash_table_destroy);
  g_free(virtual_clock.ranks);
  virtual_clock = (struct virtual_clock){};
}

bool virtual_clock_is_enabled(void)
{
  return virtual_clock.ranks != nullptr;
}

/* A loop with several readings may be a calibration that multiplies its work by 10, so its intervals grow faster. */
static double grow_interval(struct rank_clock* clock, stack_id stack)
{
  if (clock->intervals == nullptr)
    clock->intervals = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
  if (clock->has_polled)
    g_hash_table_remove_all(clock->intervals);
  double* interval = g_hash_table_lookup(clock->intervals, GUINT_TO_POINTER(stack));
  if (interval == nullptr)
    g_hash_table_insert(clock->intervals, GUINT_TO_POINTER(stack), interval = g_new0(double, 1));
  double grown = *interval * (stack == clock->last_stack ? 2 : 4);
  *interval = CLAMP(grown, MIN_INTERVAL, clock->has_waited ? MAX_COMMUNICATION_INTERVAL : MAX_COMPUTATION_INTERVAL);
  return *interval;
}

/* Returns the seconds that the clock must advance until `interval` has passed since its last reading. */
static double get_remaining_time(const struct rank_clock* clock, double interval)
{
  return MAX(clock->last_reading + interval - (sim_get_clock() + clock->offset), 0);
}

/* A loop around one reading may wait for another rank, for which only simulated time counts. */
static void yield_in_loop(const struct rank_clock* clock, double interval)
{
  double seconds = get_remaining_time(clock, interval);
  if (!clock->has_polled)
    seconds *= clock->has_waited || interval == MAX_COMPUTATION_INTERVAL ? 0 : SPIN_SLEEP_FRACTION;
  if (seconds > 0)
    sim_control_sleep_for(seconds);
}

double virtual_clock_advance_offset(int world_rank, stack_id stack)
{
  struct rank_clock* clock = &virtual_clock.ranks[world_rank];
  if (clock->has_polled && ++clock->timed_poll_count == MIN_TIMED_POLL_COUNT)
    choices_disable_long_waits();
  double interval = grow_interval(clock, stack);
  if (stack == clock->last_stack)
    yield_in_loop(clock, interval);
  clock->offset += get_remaining_time(clock, interval);
  virtual_clock.max_offset = MAX(virtual_clock.max_offset, clock->offset);
  clock->last_reading = sim_get_clock() + clock->offset;
  clock->last_stack = stack;
  clock->has_polled = clock->has_waited = false;
  return clock->offset;
}

static bool is_blocking_collective(const struct call_row* row)
{
  return call_row_is_collective(row) && row->positions[P_NEW_REQUEST] == 0;
}

bool virtual_clock_observes_call(const struct call_row* row)
{
  return call_row_has_flag(row, FLAG_POLLS | FLAG_WAITS) || is_blocking_collective(row);
}

void virtual_clock_record_call(int world_rank, const struct call_row* row)
{
  struct rank_clock* clock = &virtual_clock.ranks[world_rank];
  clock->has_polled |= call_row_has_flag(row, FLAG_POLLS);
  /* A polling loop also receives what it has probed. */
  if (is_blocking_collective(row) || (call_row_has_flag(row, FLAG_WAITS) && !clock->has_polled)) {
    clock->offset = virtual_clock.max_offset;
    clock->has_waited = true;
    clock->timed_poll_count = 0;
  }
}

void virtual_clock_record_pause(int world_rank)
{
  virtual_clock.ranks[world_rank].has_polled = true;
}
