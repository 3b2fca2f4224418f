#include "runtime/lifecycle/termination.h"

#include "runtime/conformance/requests/generalized.h"
#include "runtime/intercept/init_finalize.h"
#include "runtime/lifecycle/deferred_exit.h"
#include "runtime/lifecycle/emergency_heap.h"
#include "runtime/lifecycle/exit_handlers.h"
#include "runtime/lifecycle/final_checks.h"
#include "runtime/lifecycle/run_report.h"
#include "runtime/lifecycle/termination_cause.h"
#include "runtime/loader/hook.h"
#include "runtime/scheduler/comm_frees.h"
#include "runtime/simgrid/log.h"
#include "runtime/simgrid/sim_events.h"
#include "runtime/simgrid/sim_settings.h"
#include "runtime/stacktrace/auxiliary_stack.h"
#include "runtime/state/global_lock.h"
#include "runtime/state/threads.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define CALLER_REGISTERS processor_get_caller_registers(THIS_FRAME)

enum phase { PHASE_RUNNING, PHASE_AWAITING_DESTRUCTORS, PHASE_REPORTED };
static thread_local bool is_reporting;

static struct {
  enum phase phase;
  pid_t original_pid;
  struct run_result result;
  bool is_exit_from_rank;
  bool has_fatal_signal;
  int quick_exit_status;
  int failure_status; /* the latest non-zero status of a rank or of the process */
  function original_cxa_finalize;
  function original_exit;
  function original_posix_exit; /* _exit */
  function original_c99_exit;   /* _Exit */
  function original_quick_exit;
  function original_rank_exit;
  function original_smpi_finalize;
} termination;

bool termination_is_original_process(void)
{
  return getpid() == termination.original_pid;
}

bool termination_is_reporting(void)
{
  return is_reporting;
}

struct termination_info termination_create_info(enum termination_reason reason, const char* cause,
                                                struct registers registers)
{
  const struct rank* rank = threads_get_current_rank();
  return (struct termination_info){reason, cause, registers, rank == nullptr ? NO_RANK : rank->world_rank};
}

static void write_report(bool destructors_ran)
{
  log_restore_root();
  final_checks_check_heap(&termination.result, destructors_ran);
  termination.result.base.exit_status =
      termination_kind_is_abnormal(termination.result.base.end) ? 0 : termination.failure_status;
  run_report_write_outputs(&termination.result);
  termination.phase = PHASE_REPORTED;
}

static void log_termination(const struct termination_info* info)
{
  static const char* const reason_names[] = {
      [TERMINATION_SIMULATION_END] = "end of the simulation",
      [TERMINATION_PROCESS_EXIT] = "process exit",
      [TERMINATION_DEADLOCK] = "deadlock",
      [TERMINATION_ABORT] = "abort",
      [TERMINATION_CRASH] = "crash",
      [TERMINATION_INTERRUPT] = "interrupt",
  };
  if (!log_is_debug_enabled())
    return;
  g_autoptr(GString) text = g_string_new(reason_names[info->reason]);
  if (info->cause != nullptr)
    g_string_append_printf(text, " (%s)", info->cause);
  if (info->world_rank != NO_RANK)
    g_string_append_printf(text, " in rank %d", info->world_rank);
  log_print_debug("termination: %s", text->str);
}

/* `context` is a struct termination_info. A normal termination is reported after the static destructors of shared
 * objects, which may still free heap blocks, or fail. MPI handles that they free count as leaks. */
static void process_termination(void* context)
{
  if (termination.phase == PHASE_REPORTED)
    return;
  struct termination_info info = *(const struct termination_info*)context;
  termination_cause_diagnose(&info);
  log_termination(&info);
  if (termination.phase == PHASE_RUNNING) {
    termination.is_exit_from_rank = info.reason == TERMINATION_PROCESS_EXIT;
    final_checks_check_mpi(&info, &termination.result);
    termination.phase = PHASE_AWAITING_DESTRUCTORS;
  } else if (!termination_is_normal(&info) && !(info.reason == TERMINATION_ABORT && termination.is_exit_from_rank)) {
    /* SimGrid itself aborts when it is destroyed inside a rank, which is not a failure of the program. */
    final_checks_record_late_failure(&info, &termination.result);
  }
  if (termination_kind_is_abnormal(termination.result.base.end) || !termination_is_normal(&info))
    write_report(false);
}

static void write_deferred_report(void* destructors_ran)
{
  if (termination.phase == PHASE_AWAITING_DESTRUCTORS)
    write_report(*(const bool*)destructors_ran);
}

/* The caller may be a signal handler of the program, which blocks the signals that the fault guard needs. */
static void run_as_reporter(void (*callback)(void* context), const void* context)
{
  sigset_t faults;
  sigset_t blocked;
  sigemptyset(&faults);
  sigaddset(&faults, SIGSEGV);
  sigaddset(&faults, SIGBUS);
  pthread_sigmask(SIG_UNBLOCK, &faults, &blocked);
  is_reporting = true;
  auxiliary_stack_run_callback(callback, (void*)context);
  is_reporting = false;
  pthread_sigmask(SIG_SETMASK, &blocked, nullptr);
}

/* Runs `callback` under the table lock. A signal handler of the program may terminate the run while this thread holds
 * it. */
static void run_exclusively(void (*callback)(void* context), const void* context)
{
  if (!termination_is_original_process() || is_reporting)
    return;
  bool was_locked = global_lock_is_held;
  if (!was_locked)
    global_lock_acquire();
  run_as_reporter(callback, context);
  if (!was_locked)
    global_lock_release();
}

void termination_report_signal(const struct termination_info* signal)
{

  if (!global_lock_is_held)
    global_lock_acquire();
  if (termination.has_fatal_signal)
    return;
  termination.has_fatal_signal = true;
  emergency_heap_replace_malloc();
  run_as_reporter(process_termination, signal);
}

static void terminate_run(enum termination_reason reason, const char* cause, struct registers registers)
{
  struct termination_info info = termination_create_info(reason, cause, registers);
  run_exclusively(process_termination, &info);
}

static void flush_and_terminate_run(enum termination_reason reason, const char* cause, struct registers registers)
{
  if (termination.phase != PHASE_RUNNING)
    return;
  fflush(stdout);
  terminate_run(reason, cause, registers);
}

static void handle_simulation_end(void)
{
  flush_and_terminate_run(TERMINATION_SIMULATION_END, nullptr, CALLER_REGISTERS);
}

/* A custom simulator may run its engine several times, so SMPI_finalize marks its end. */
static void intercept_smpi_finalize(void)
{
  handle_simulation_end();
  termination.original_smpi_finalize();
}

static void handle_deadlock(void)
{
  log_end_deadlock_listing();
  generalized_reject_completion_by_thread();
  flush_and_terminate_run(TERMINATION_DEADLOCK, nullptr, CALLER_REGISTERS);
}

static void handle_stall(void)
{
  run_exclusively(final_checks_save_stall, nullptr);
}

static void handle_mpi_abort(void)
{
  flush_and_terminate_run(TERMINATION_ABORT, "MPI_Abort", CALLER_REGISTERS);
}

static void record_exit_status(int status)
{
  if (status != 0)
    termination.failure_status = status;
}

static void handle_process_exit(int status, [[maybe_unused]] void* context)
{
  record_exit_status(status);
  flush_and_terminate_run(TERMINATION_PROCESS_EXIT, "exit", CALLER_REGISTERS);
  if (termination.phase == PHASE_AWAITING_DESTRUCTORS)
    log_detach_root();
}

/* Replaces smpi_exit, which smpicc substitutes for exit and which ends one rank. In a crash handler it terminates the
 * run, as the crash would terminate a real job. */
static void exit_rank(int status)
{
  record_exit_status(status);
  struct termination_info info = termination_create_info(TERMINATION_PROCESS_EXIT, "exit", CALLER_REGISTERS);
  global_lock_acquire();
  bool has_crashed = termination_cause_is_handling_crash(info.world_rank, info.registers);
  global_lock_release();
  if (has_crashed)
    flush_and_terminate_run(info.reason, info.cause, info.registers);
  deferred_exit_end_rank(status);
  ((void (*)(int))termination.original_rank_exit)(status);
}

/* The Fortran runtime calls exit for STOP. After MPI_Finalize that ends only its rank, as in a real job. */
static void intercept_exit(int status)
{
  const struct rank* rank = ranks_get_current();
  if (rank != nullptr && rank->finalized && !global_lock_is_held && termination_is_original_process()) {
    global_lock_acquire();
    bool is_stop = termination_cause_is_fortran_stop(CALLER_REGISTERS);
    global_lock_release();
    if (is_stop)
      exit_rank(status);
  }
  if (termination_is_original_process())
    final_checks_scan_current_rank();
  ((void (*)(int))termination.original_exit)(status);
}

static void finalize_status(void* status)
{
  if (termination.phase == PHASE_REPORTED)
    *(int*)status = run_report_finalize_status(&termination.result, *(int*)status);
}

static int compute_final_status(int status)
{
  run_exclusively(finalize_status, &status);
  return status;
}

/* glibc allows an exit handler to call exit again, and continues with the new status. */
static void replace_exit_status(int status, [[maybe_unused]] void* context)
{
  int replacement = compute_final_status(status);
  if (replacement != status)
    exit(replacement);
}

/* SimGrid is finalized after every object that needs it. */
static void intercept_cxa_finalize(void* library)
{
  run_exclusively(write_deferred_report, &(bool){true});
  on_exit(replace_exit_status, nullptr); /* runs after all other libraries have flushed their files */
  ((void (*)(void*))termination.original_cxa_finalize)(library);
}

/* No destructor will run, so the report is written immediately. */
static void exit_without_cleanup(const char* call, int status, struct registers registers)
{
  record_exit_status(status);
  terminate_run(TERMINATION_PROCESS_EXIT, call, registers);
  run_exclusively(write_deferred_report, &(bool){false});
  ((void (*)(int))termination.original_posix_exit)(compute_final_status(status));
}

static void intercept_posix_exit(int status)
{
  exit_without_cleanup("_exit", status, CALLER_REGISTERS);
}

static void intercept_c99_exit(int status)
{
  exit_without_cleanup("_Exit", status, CALLER_REGISTERS);
}

static void intercept_quick_exit(int status)
{
  termination.quick_exit_status = status;
  ((void (*)(int))termination.original_quick_exit)(status);
}

/* This handler is registered first, so it runs after the program's handlers. */
static void handle_quick_exit(void)
{
  exit_without_cleanup("quick_exit", termination.quick_exit_status, CALLER_REGISTERS);
}

void termination_init(GArray* hooks, char** command)
{
  const struct hook added[] = {
      {"__cxa_finalize",
       &termination.original_cxa_finalize,
       {[OBJECT_APPLICATION] = (function)exit_handlers_finalize_library,
        [OBJECT_SIMGRID] = (function)intercept_cxa_finalize}},
      {"exit", &termination.original_exit, {(function)intercept_exit, (function)intercept_exit}},
      {"_exit", &termination.original_posix_exit, {(function)intercept_posix_exit, (function)intercept_posix_exit}},
      {"_Exit", &termination.original_c99_exit, {(function)intercept_c99_exit, (function)intercept_c99_exit}},
      {"quick_exit",
       &termination.original_quick_exit,
       {(function)intercept_quick_exit, (function)intercept_quick_exit}},
      {"SMPI_finalize", &termination.original_smpi_finalize, {[OBJECT_APPLICATION] = intercept_smpi_finalize}},
      {"smpi_exit", &termination.original_rank_exit, {[OBJECT_APPLICATION] = (function)exit_rank}},
  };
  g_array_append_vals(hooks, added, G_N_ELEMENTS(added));
  deferred_exit_add_hooks(hooks);
  exit_handlers_add_hooks(hooks);
  termination.original_pid = getpid();
  run_report_init(&termination.result, command);
  init_finalize_set_abort_callback(handle_mpi_abort);
  if (!sim_settings.is_custom_simulator)
    sim_add_end_callback(handle_simulation_end);
  sim_add_deadlock_callback(handle_deadlock);
  comm_frees_set_stall_callback(handle_stall);
  on_exit(handle_process_exit, nullptr);
  at_quick_exit(handle_quick_exit);
}
