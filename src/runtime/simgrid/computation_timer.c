#include "runtime/simgrid/computation_timer.h"

#include "runtime/simgrid/sim_settings.h"

#include <stdint.h>

static constexpr int64_t NANOSECONDS_PER_SECOND = 1000000000;

static thread_local int64_t paused_total;
static struct {
  int64_t pause_start;
  int pause_depth;
} timer;

static int64_t read_thread_time(void)
{
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * NANOSECONDS_PER_SECOND + now.tv_nsec;
}

[[gnu::noinline]] void computation_timer_pause(void)
{
  if (sim_settings.simulates_computation && timer.pause_depth++ == 0)
    timer.pause_start = read_thread_time();
}

[[gnu::noinline]] void computation_timer_resume(void)
{
  if (sim_settings.simulates_computation && --timer.pause_depth == 0)
    paused_total += read_thread_time() - timer.pause_start;
}

void computation_timer_add_time(int64_t nanoseconds)
{
  paused_total -= nanoseconds;
}

int computation_timer_clock_gettime(clockid_t clock, struct timespec* time)
{
  if (clock != CLOCK_THREAD_CPUTIME_ID)
    return clock_gettime(clock, time);
  int64_t now = read_thread_time() - paused_total;
  *time = (struct timespec){.tv_sec = now / NANOSECONDS_PER_SECOND, .tv_nsec = now % NANOSECONDS_PER_SECOND};
  return 0;
}
