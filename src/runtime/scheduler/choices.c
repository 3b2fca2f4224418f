#include "runtime/scheduler/choices.h"

#include <glib.h>

/* Probabilities are in sixteenths. */
enum { NEVER = 0, RARELY = 1, SOMETIMES = 4, HALF = 8, ALWAYS = 16 };

static constexpr int STRICT_SCHEDULE = 1;
static constexpr int STALL_SLOWDOWN = 16;

/* A program may compute between its polls, so the misses of a run are limited. */
static constexpr int MISS_BUDGET = 4000;
static constexpr int MAX_MISSES_OVER_BUDGET = 2;

struct schedule_parameters {
  int unbuffered_probability;
  bool buffers_large_sends;
  int synchronization_probability;
  int call_delay_probability;
  int selection_delay_probability;
  double time_unit;
  bool scales_with_pauses;
  int miss_probability;
  int max_miss_count;
};

static struct choices {
  struct schedule_parameters parameters;
  GRand* rng;        /* nullptr on the strict schedule, like `slowdowns` */
  GArray* slowdowns; /* int, by world rank; 0 for the fastest ranks */
  int miss_budget;
} choices;

/* The element of the list at `index` modulo its length. */
#define SELECT_CYCLIC(index, ...)                                                                                      \
  ((const int[]){__VA_ARGS__}[(size_t)(index) % (sizeof(int[]){__VA_ARGS__} / sizeof(int))])

static int draw_below(int end)
{
  return g_rand_int_range(choices.rng, 0, end);
}

static bool draw_bool(int probability)
{
  return probability == ALWAYS || (probability != NEVER && draw_below(ALWAYS) < probability);
}

/* The parameters cycle with different periods, so that even a few schedules differ in all of them. Most schedules
 * buffer, since a program that relies on buffering only deadlocks on the others. */
static struct schedule_parameters select_parameters(int index)
{
  constexpr double MIN_TIME_UNIT = 16e-6; /* about the latency of one message */
  return (struct schedule_parameters){
      .unbuffered_probability = SELECT_CYCLIC(index, NEVER, NEVER, HALF, NEVER, NEVER, NEVER, ALWAYS),
      .buffers_large_sends = SELECT_CYCLIC(index, false, true, false, false, true, false, false),
      .synchronization_probability = SELECT_CYCLIC(index, NEVER, NEVER, NEVER, HALF, NEVER),
      .call_delay_probability =
          SELECT_CYCLIC(index, ALWAYS, HALF, ALWAYS, SOMETIMES, ALWAYS, ALWAYS, HALF, ALWAYS, RARELY),
      .selection_delay_probability = SELECT_CYCLIC(index, NEVER, ALWAYS, SOMETIMES, ALWAYS, NEVER, HALF),
      .time_unit = MIN_TIME_UNIT * (1 << SELECT_CYCLIC(index, 4, 7, 2, 9, 5, 0, 8, 3, 6, 1, 9)),
      .scales_with_pauses = index % 4 != 3,
      .miss_probability = SELECT_CYCLIC(index, ALWAYS, HALF, NEVER, ALWAYS, HALF, ALWAYS, SOMETIMES, HALF, ALWAYS),
      .max_miss_count = SELECT_CYCLIC(index, 4, 1, 2, 128, 16, 1, 3, 8, 32, 2, 1, 256, 1, 4, 1200, 2, 64),
  };
}

void choices_init(int schedule)
{
  choices = (struct choices){{.unbuffered_probability = ALWAYS, .synchronization_probability = ALWAYS},
                             .miss_budget = MISS_BUDGET};
  if (schedule == STRICT_SCHEDULE)
    return;
  choices.parameters = select_parameters(schedule - STRICT_SCHEDULE - 1);
  choices.rng = g_rand_new_with_seed_array(&(guint32){(guint32)schedule}, 1);
  choices.slowdowns = g_array_new(FALSE, FALSE, sizeof(int));
}

void choices_destroy(void)
{
  g_clear_pointer(&choices.rng, g_rand_free);
  g_clear_pointer(&choices.slowdowns, g_array_unref);
}

bool choices_should_buffer_send(void)
{
  return !draw_bool(choices.parameters.unbuffered_probability);
}

bool choices_should_buffer_large_sends(void)
{
  return choices.parameters.buffers_large_sends;
}

bool choices_should_synchronize(void)
{
  return draw_bool(choices.parameters.synchronization_probability);
}

int choices_draw_first_index(int count)
{
  return choices.rng == nullptr || count < 2 ? 0 : draw_below(count);
}

static int get_slowdown(int world_rank)
{
  while (choices.slowdowns->len <= (guint)world_rank) {
    int slowdown = SELECT_CYCLIC(draw_below(ALWAYS), 0, 1, 4, 16);
    g_array_append_val(choices.slowdowns, slowdown);
  }
  return g_array_index(choices.slowdowns, int, world_rank);
}

double choices_draw_call_delay(int world_rank)
{
  constexpr int STEP_COUNT = 1024;
  constexpr int SLOWDOWN_PER_TIME_UNIT = 4;
  if (!draw_bool(choices.parameters.call_delay_probability))
    return 0;
  /* Even the fastest rank may stall. */
  int slowdown = draw_bool(RARELY) ? STALL_SLOWDOWN : get_slowdown(world_rank);
  return (double)(slowdown * (1 + draw_below(STEP_COUNT))) / (STEP_COUNT * SLOWDOWN_PER_TIME_UNIT);
}

double choices_draw_selection_delay(void)
{
  constexpr int MIN_DELAY = 2;
  constexpr int MAX_DELAY = 12;
  return draw_bool(choices.parameters.selection_delay_probability) ? MIN_DELAY + draw_below(MAX_DELAY - MIN_DELAY + 1)
                                                                   : 0;
}

double choices_get_time_unit(double longest_pause)
{
  const struct schedule_parameters* parameters = &choices.parameters;
  return parameters->scales_with_pauses ? MAX(parameters->time_unit, longest_pause) : parameters->time_unit;
}

int choices_draw_miss_count(void)
{
  const struct schedule_parameters* parameters = &choices.parameters;
  if (!draw_bool(parameters->miss_probability))
    return 0;
  return parameters->miss_probability == ALWAYS ? parameters->max_miss_count
                                                : 1 + draw_below(parameters->max_miss_count);
}

bool choices_consume_miss(int* miss_count)
{
  if (*miss_count == 0)
    return false;
  if (choices.miss_budget == 0)
    *miss_count = MIN(*miss_count, MAX_MISSES_OVER_BUDGET);
  else
    choices.miss_budget--;
  --*miss_count;
  return true;
}

void choices_disable_long_waits(void)
{
  choices.miss_budget = 0;
  choices.parameters.scales_with_pauses = false;
}
