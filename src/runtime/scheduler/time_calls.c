#include "runtime/scheduler/time_calls.h"

#include "runtime/loader/hook.h"
#include "runtime/scheduler/clock_polling.h"
#include "runtime/scheduler/delays.h"
#include "runtime/scheduler/virtual_clock.h"
#include "runtime/simgrid/sim.h"
#include "runtime/state/call_context.h"
#include "runtime/state/global_lock.h"

#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static constexpr int64_t NANOSECONDS_PER_SECOND = 1'000'000'000;
static constexpr int64_t MICROSECONDS_PER_SECOND = 1'000'000;

struct time_call {
  function original;
  stack_id root;
};

/* Sets context->rank to nullptr outside a rank, and in a signal handler that has interrupted the module. */
static void begin_call(struct call_context* context, stack_id root, const uintptr_t* frame)
{
  context->rank = nullptr;
  if (global_lock_is_held)
    return;
  global_lock_acquire();
  struct rank* rank = ranks_get_current();
  if (rank != nullptr) {
    call_context_init(context, rank, root, frame);
    call_context_make_current(context);
  }
  global_lock_release();
}

static void end_call(const struct call_context* context)
{
  if (context->rank == nullptr)
    return;
  global_lock_acquire();
  call_context_end(context);
  global_lock_release();
}

/* Returns the seconds to add to SMPI's reading. */
static double advance_clock(struct call_context* context)
{
  if (context->rank == nullptr)
    return 0;
  if (!virtual_clock_is_enabled()) {
    clock_polling_begin_reading(context);
    return 0;
  }
  global_lock_acquire();
  stack_id stack = call_context_get_stack(context);
  global_lock_release();
  return virtual_clock_advance_offset(context->rank->world_rank, stack);
}

static void end_reading(const struct call_context* context)
{
  if (context->rank != nullptr && !virtual_clock_is_enabled())
    clock_polling_end_reading(context);
}

/* SMPI's function crashes outside an actor, as in a program's other threads. */
static double read_seconds(struct call_context* context, function original)
{
  if (actors_current_context == nullptr || !ranks.are_tracked)
    return sim_get_clock();
  double offset = advance_clock(context);
  double seconds = ((double (*)(void))original)();
  end_reading(context);
  return seconds + offset;
}

/* Adds `offset` seconds to a time of `*seconds` and `*ticks`. */
static void add_offset(time_t* seconds, long* ticks, int64_t ticks_per_second, double offset)
{
  time_t whole_seconds = (time_t)offset;
  int64_t sum = *ticks + (int64_t)((offset - (double)whole_seconds) * (double)ticks_per_second);
  *seconds += whole_seconds + sum / ticks_per_second;
  *ticks = sum % ticks_per_second;
}

static int read_timeval(struct call_context* context, function original, struct timeval* time, void* zone)
{
  double offset = advance_clock(context);
  int result = ((int (*)(struct timeval*, void*))original)(time, zone);
  end_reading(context);
  if (result == 0 && time != nullptr)
    add_offset(&time->tv_sec, &time->tv_usec, MICROSECONDS_PER_SECOND, offset);
  return result;
}

static int read_timespec(struct call_context* context, function original, clockid_t clock, struct timespec* time)
{
  double offset = advance_clock(context);
  int result = ((int (*)(clockid_t, struct timespec*))original)(clock, time);
  end_reading(context);
  if (result == 0)
    add_offset(&time->tv_sec, &time->tv_nsec, NANOSECONDS_PER_SECOND, offset);
  return result;
}

static void record_pause(const struct call_context* context, double seconds)
{
  delays_record_pause(seconds);
  if (context->rank != nullptr && virtual_clock_is_enabled())
    virtual_clock_record_pause(context->rank->world_rank);
}

static double convert_flops(double flops)
{
  return actors_current_context == nullptr ? 0 : flops / sim_get_host_speed();
}

static double convert_timespec(const struct timespec* time)
{
  return time == nullptr ? 0 : (double)time->tv_sec + (double)time->tv_nsec / NANOSECONDS_PER_SECOND;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): these are types and lists of parameters */

/* A function without a result is called like one whose result is ignored. */
#define PAUSE(seconds, ...) (record_pause(&context, seconds), ((int (*)(typeof(__VA_ARGS__)))original)(__VA_ARGS__))

static int call_nanosleep(const struct call_context* context, function original, const struct timespec* duration,
                          struct timespec* remainder)
{
  record_pause(context, convert_timespec(duration));
  return ((typeof(&nanosleep))original)(duration, remainder);
}

/* X(symbol, name in reports, result type, parameters, expression in `context` and `original` that makes the call) */
#define TIME_CALLS(X)                                                                                                  \
  X(MPI_Wtime, "MPI_Wtime", double, (void), read_seconds(&context, original))                                          \
  X(PMPI_Wtime, "MPI_Wtime", double, (void), read_seconds(&context, original))                                         \
  X(mpi_wtime_, "MPI_Wtime", double, (void), read_seconds(&context, original))                                         \
  X(smpi_gettimeofday, "gettimeofday", int, (struct timeval * time, void* zone),                                       \
    read_timeval(&context, original, time, zone))                                                                      \
  X(smpi_clock_gettime, "clock_gettime", int, (clockid_t clock, struct timespec * time),                               \
    read_timespec(&context, original, clock, time))                                                                    \
  X(smpi_sleep, "sleep", int, (unsigned seconds), PAUSE(seconds, seconds))                                             \
  X(smpi_usleep, "usleep", int, (useconds_t duration), PAUSE(duration * 1e-6, duration))                               \
  X(smpi_nanosleep, "nanosleep", int, (const struct timespec* duration, struct timespec* remainder),                   \
    call_nanosleep(&context, original, duration, remainder))                                                           \
  EXECUTE_CALLS(X, smpi_execute, )                                                                                     \
  EXECUTE_CALLS(X, smpi_execute_benched, )                                                                             \
  EXECUTE_CALLS(X, smpi_execute_flops, convert_flops)                                                                  \
  EXECUTE_CALLS(X, smpi_execute_flops_benched, convert_flops)

#define EXECUTE_CALLS(X, symbol, convert)                                                                              \
  X(symbol, #symbol, int, (double amount), PAUSE(convert(amount), amount))                                             \
  X(symbol##_, #symbol, int, (const double* amount), PAUSE(convert(*amount), amount))

#define DECLARE_STATE(symbol, ...) struct time_call state_##symbol;
static struct {
  TIME_CALLS(DECLARE_STATE)
} time_calls;

#define DEFINE_WRAPPER(symbol, name, type, parameters, expression)                                                     \
  static type intercept_##symbol parameters                                                                            \
  {                                                                                                                    \
    function original = time_calls.state_##symbol.original;                                                            \
    struct call_context context;                                                                                       \
    begin_call(&context, time_calls.state_##symbol.root, THIS_FRAME);                                                  \
    type result = expression;                                                                                          \
    end_call(&context);                                                                                                \
    return result;                                                                                                     \
  }
/* NOLINTEND(bugprone-macro-parentheses) */
TIME_CALLS(DEFINE_WRAPPER)

void time_calls_add_hooks(GArray* hooks)
{
#define CREATE_ROOT(symbol, name, ...) time_calls.state_##symbol.root = stacks_add_root(name, #symbol);
  TIME_CALLS(CREATE_ROOT)
#define HOOK(symbol, ...)                                                                                              \
  {#symbol, &time_calls.state_##symbol.original, {[OBJECT_APPLICATION] = (function)intercept_##symbol}},
  const struct hook new_hooks[] = {TIME_CALLS(HOOK)};
  g_array_append_vals(hooks, new_hooks, G_N_ELEMENTS(new_hooks));
}
