#include "runtime/conformance/rma/polling.h"

#include "runtime/simgrid/activities.h"
#include "runtime/simgrid/sim.h"
#include "runtime/simgrid/sim_control.h"
#include "runtime/state/ranks.h"

static constexpr int LONG_SEQUENCE_LENGTH = 1000;
static constexpr int SHORT_SEQUENCE_LENGTH = 16; /* applies once the rank has had to sleep */
static constexpr double NEGLIGIBLE_SECONDS = 1e-7;
static constexpr double LOOP_OVERHEAD_SECONDS = 2e-5; /* if computation is timed, or a message to the rank itself */
static constexpr double SLEEP_STEP_SECONDS = 1e-6;
static constexpr double MIN_SLEEP_SECONDS = 1e-8;

struct call_sequence {
  int length;
  int sleep_count;
  bool has_progress;
  bool has_remote_transfer;
};

struct poller {
  struct call_sequence sequence;
  double time; /* of the beginning or end of the latest call */
  uint64_t fingerprint;
  bool has_slept;
};

static struct polling {
  struct poller* pollers;  /* by world rank */
  int64_t suspended_count; /* the pollers that sleep or compute, each of which is one activity of SimGrid */
  double latest_wake_time;
} polling;

void polling_init(int rank_count)
{
  polling.pollers = g_new0(struct poller, rank_count);
}

void polling_destroy(void)
{
  g_free(polling.pollers);
  polling = (struct polling){};
}

static struct poller* get_poller(void)
{
  return &polling.pollers[ranks_get_running()->world_rank];
}

static bool is_polling(const struct poller* poller)
{
  return poller->sequence.length >=
         (poller->has_slept && !poller->sequence.has_progress ? SHORT_SEQUENCE_LENGTH : LONG_SEQUENCE_LENGTH);
}

static void end_sequence_after(struct poller* poller, double max_seconds)
{
  double now = sim_get_clock();
  if (now - poller->time > max_seconds)
    poller->sequence = (struct call_sequence){};
  poller->time = now;
}

void polling_begin_call(void)
{
  struct poller* poller = get_poller();
  end_sequence_after(poller, NEGLIGIBLE_SECONDS);
  if (!is_polling(poller))
    return;
  polling.suspended_count++;
  activities_simulate_computation();
  polling.suspended_count--;
}

void polling_record_transfer(uint64_t fingerprint, bool is_remote)
{
  struct poller* poller = get_poller();
  poller->sequence.has_progress |= fingerprint != poller->fingerprint;
  poller->sequence.has_remote_transfer |= is_remote;
  poller->fingerprint = fingerprint;
}

/* If only pollers are active, they all wake at the same time, and the clock then stands still. After the yield, those
 * that have woken with this one no longer count as suspended. */
static void wait_for_other_ranks(struct poller* poller)
{
  activities_yield_rank();
  int64_t activity_count = sim_control_count_activities();
  if (activity_count == 0)
    return;
  double seconds = activity_count > polling.suspended_count
                       ? SLEEP_STEP_SECONDS * ++poller->sequence.sleep_count
                       : MAX(polling.latest_wake_time - poller->time, MIN_SLEEP_SECONDS);
  polling.latest_wake_time = MAX(polling.latest_wake_time, poller->time + seconds);
  polling.suspended_count++;
  sim_control_sleep_for(seconds);
  polling.suspended_count--;
  poller->has_slept = true;
  poller->time = sim_get_clock();
}

void polling_end_call(void)
{
  struct poller* poller = get_poller();
  struct call_sequence* sequence = &poller->sequence;
  double remote_seconds = sequence->has_progress ? 0 : NEGLIGIBLE_SECONDS;
  double local_seconds = LOOP_OVERHEAD_SECONDS + SLEEP_STEP_SECONDS * sequence->sleep_count;
  end_sequence_after(poller, sequence->has_remote_transfer ? remote_seconds : local_seconds);
  if (!is_polling(poller)) {
    sequence->length++;
    return;
  }
  wait_for_other_ranks(poller);
  if (sequence->has_progress)
    *sequence = (struct call_sequence){.sleep_count = sequence->sleep_count};
}
