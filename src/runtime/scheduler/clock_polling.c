#include "runtime/scheduler/clock_polling.h"

#include "runtime/simgrid/sim.h"
#include "runtime/simgrid/sim_control.h"
#include "runtime/state/global_lock.h"

/* The lengths of a series from which it is a polling loop: at a known stack, at one stack, and at several. */
static constexpr int64_t KNOWN_STACK_READING_COUNT = 64;
static constexpr int64_t SINGLE_STACK_READING_COUNT = 100'000;
static constexpr int64_t MIXED_STACK_READING_COUNT = 4'000'000;

/* In seconds for each reading. With computation timed, SMPI charges a few microseconds for the reading itself. A loop
 * whose clock advances faster does work of its own, and ends in about real time. */
static constexpr double MAX_POLLING_STEP = 1e-5;

static constexpr double MIN_SLEEP = 1e-6;
static constexpr double MAX_SLEEP = 1e-2;
static constexpr double SLEEP_FRACTION = 1.0 / 256;

struct series {
  double start_time;
  double end_time; /* of the latest reading, like `end_serial` */
  uint64_t end_serial;
  int64_t reading_count;
  stack_id stack; /* of the latest reading */
  int64_t stack_reading_count;
  bool is_polling;
};

static struct {
  struct series* by_rank;
  GHashTable* polling_stacks;
} polling;

void clock_polling_init(int rank_count)
{
  polling = (typeof(polling)){g_new0(struct series, rank_count), g_hash_table_new(nullptr, nullptr)};
}

void clock_polling_destroy(void)
{
  g_clear_pointer(&polling.by_rank, g_free);
  g_clear_pointer(&polling.polling_stacks, g_hash_table_unref);
}

static bool is_polling_loop(struct series* series, struct call_context* context, double duration)
{
  if (series->reading_count < KNOWN_STACK_READING_COUNT || duration > (double)series->reading_count * MAX_POLLING_STEP)
    return false;
  global_lock_acquire();
  stack_id stack = call_context_get_stack(context);
  global_lock_release();
  series->stack_reading_count = stack == series->stack ? series->stack_reading_count + 1 : 1;
  series->stack = stack;
  if (series->stack_reading_count >= SINGLE_STACK_READING_COUNT || series->reading_count >= MIXED_STACK_READING_COUNT)
    g_hash_table_add(polling.polling_stacks, GUINT_TO_POINTER(stack));
  return g_hash_table_contains(polling.polling_stacks, GUINT_TO_POINTER(stack));
}

void clock_polling_begin_reading(struct call_context* context)
{
  struct series* series = &polling.by_rank[context->rank->world_rank];
  double now = sim_get_clock();
  if (now != series->end_time || this_run.serial != series->end_serial)
    *series = (struct series){.start_time = now};
  series->reading_count++;
  double duration = now - series->start_time;
  series->is_polling = series->is_polling || is_polling_loop(series, context, duration);
  if (series->is_polling)
    sim_control_sleep_for(CLAMP(duration * SLEEP_FRACTION, MIN_SLEEP, MAX_SLEEP));
}

void clock_polling_end_reading(const struct call_context* context)
{
  struct series* series = &polling.by_rank[context->rank->world_rank];
  series->end_time = sim_get_clock();
  series->end_serial = this_run.serial;
}
