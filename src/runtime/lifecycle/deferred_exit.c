#include "runtime/lifecycle/deferred_exit.h"

#include "runtime/checks/handles/handle_counts.h"
#include "runtime/checks/operations/operations.h"
#include "runtime/conformance/point_to_point/point_to_point.h"
#include "runtime/fortran/trampolines.h"
#include "runtime/lifecycle/exit_handlers.h"
#include "runtime/lifecycle/final_checks.h"
#include "runtime/loader/hook.h"
#include "runtime/simgrid/log.h"
#include "runtime/simgrid/sim_control.h"
#include "runtime/simgrid/sim_settings.h"
#include "runtime/state/global_lock.h"
#include "runtime/state/ranks.h"

#include <alloca.h>
#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <string.h>

/* For the frames above main, thread-local storage, and the frames of the wait. */
static constexpr size_t WAIT_STACK_BYTES = 128 << 10;

/* Fortran's main program ignores the arguments, and SMPI its result. */
typedef int main_function(int argc, char** argv);

struct rank_exit {
  main_function* program_main;
  sigjmp_buf* main_caller; /* nullptr unless main is running */
  int status;
};

static struct {
  struct rank_exit* by_rank;
  main_function* program_main; /* of the copy that was loaded last, whose rank starts before another is loaded */
  GSList* waiters;             /* of struct rank_waiter */
  int ended_count;
  function original_dlsym;
} deferred_exit;

static bool has_pending_transfers(const struct rank* rank)
{
  return handle_counts_get_live_count(rank->world_rank, KIND_REQUEST) != 0 ||
         handle_counts_get_live_count(rank->world_rank, KIND_WINDOW) != 0 || operations_has_buffers(rank) ||
         point_to_point_needs_actor(rank->world_rank);
}

static bool has_current_rank_pending_transfers(void)
{
  global_lock_acquire();
  const struct rank* rank = ranks_get_current();
  bool is_pending = rank != nullptr && has_pending_transfers(rank);
  global_lock_release();
  return is_pending;
}

/* Records the end of the calling rank. Returns when its actor may terminate. */
static void wait_for_ranks(void)
{
  if (sim_settings.is_custom_simulator || global_lock_is_held)
    return;
  global_lock_acquire();
  const struct rank* rank = ranks_get_current();
  bool is_first_end = rank != nullptr && actors_record_end(rank->world_rank);
  bool must_wait = is_first_end && has_pending_transfers(rank);
  global_lock_release();
  if (is_first_end && !must_wait)
    point_to_point_record_exit(rank->world_rank);
  if (is_first_end)
    log_print_debug("rank %d: ends%s", rank->world_rank, must_wait ? " with pending transfers" : "");
  if (is_first_end && ++deferred_exit.ended_count == ranks.count) {
    for (const GSList* link = deferred_exit.waiters; link != nullptr; link = link->next)
      sim_control_wake_rank(link->data);
  } else if (must_wait) {
    deferred_exit.waiters = g_slist_prepend(deferred_exit.waiters, g_new0(struct rank_waiter, 1));
    sim_control_block_until_end(deferred_exit.waiters->data);
  }
}

/* With contexts/factory:thread a rank has the default stack of a thread, whatever contexts/stack-size says. */
static size_t get_min_stack_bytes(void)
{
  size_t thread_stack_bytes = 0;
  pthread_attr_t attributes;
  if (pthread_getattr_default_np(&attributes) == 0) {
    pthread_attr_getstacksize(&attributes, &thread_stack_bytes);
    pthread_attr_destroy(&attributes);
  }
  return MIN(thread_stack_bytes, sim_settings.stack_bytes);
}

/* Returns nullptr outside a rank. */
static struct rank_exit* get_current_exit(void)
{
  if (sim_settings.is_custom_simulator || global_lock_is_held)
    return nullptr;
  global_lock_acquire();
  const struct rank* rank = ranks_get_current();
  global_lock_release();
  if (rank != nullptr && deferred_exit.by_rank == nullptr)
    deferred_exit.by_rank = g_new0(struct rank_exit, ranks.capacity);
  return rank != nullptr ? &deferred_exit.by_rank[rank->world_rank] : nullptr;
}

static void run_exit_handlers(void)
{
  const struct rank_exit* rank_exit = get_current_exit();
  if (rank_exit != nullptr)
    exit_handlers_run_all((uintptr_t)rank_exit->program_main);
  final_checks_scan_current_rank();
}

/* A pending receive may still write to the locals of main, so `step` runs in the last `stack_bytes` of the stack. The
 * pages in between are not accessed, and so cost no memory. */
[[gnu::noinline]] static void run_below_main(void (*step)(void), size_t stack_bytes)
{
  size_t total_bytes = has_current_rank_pending_transfers() ? get_min_stack_bytes() : 0;
  void* gap = total_bytes >= 2 * WAIT_STACK_BYTES ? alloca(total_bytes - stack_bytes) : nullptr;
  step();
  __asm__ volatile("" : : "r"(gap) : "memory");
}

/* Returns false if the program has called exit. This frame and its caller's must have a fixed size, or no stack of the
 * program could be predicted. The frames that later replace it must not reach into that of main. */
[[gnu::noinline]] static bool call_main(struct rank_exit* rank_exit, int argc, char** argv)
{
  [[maybe_unused]] volatile char padding[512] = {};
  sigjmp_buf main_caller;
  rank_exit->main_caller = &main_caller;
  if (sigsetjmp(main_caller, 0) != 0) {
    rank_exit->main_caller = nullptr;
    return false;
  }
  rank_exit->status = rank_exit->program_main(argc, argv);
  rank_exit->main_caller = nullptr;
  return true;
}

static int run_main(int argc, char** argv)
{
  struct rank_exit* rank_exit = get_current_exit();
  if (rank_exit == nullptr) /* the run has ended */
    return 0;
  log_print_debug("rank %d: starts", (int)(rank_exit - deferred_exit.by_rank));
  rank_exit->program_main = deferred_exit.program_main;
  trampolines_enable_stack((uintptr_t)rank_exit->program_main, get_min_stack_bytes());
  if (!call_main(rank_exit, argc, argv))
    actors_exit_current_rank(rank_exit->status);
  run_below_main(run_exit_handlers, get_min_stack_bytes() / 2);
  run_below_main(wait_for_ranks, WAIT_STACK_BYTES);
  return rank_exit->status;
}

void deferred_exit_end_rank(int status)
{
  run_exit_handlers();
  wait_for_ranks();
  struct rank_exit* rank_exit = get_current_exit();
  if (rank_exit == nullptr || rank_exit->main_caller == nullptr)
    return;
  rank_exit->status = status;
  ranks.all[rank_exit - deferred_exit.by_rank].current.context = nullptr;
  siglongjmp(*rank_exit->main_caller, 1);
}

static void* intercept_simgrid_dlsym(void* handle, const char* name)
{
  void* address = dlsym(handle, name);
  if (address == nullptr || (strcmp(name, "main") != 0 && strcmp(name, "user_main_") != 0))
    return address;
  deferred_exit.program_main = (main_function*)(uintptr_t)address;
  return (void*)(uintptr_t)run_main;
}

void deferred_exit_add_hooks(GArray* hooks)
{
  const struct hook hook = {
      "dlsym", &deferred_exit.original_dlsym, {[OBJECT_SIMGRID] = (function)intercept_simgrid_dlsym}};
  g_array_append_val(hooks, hook);
}
