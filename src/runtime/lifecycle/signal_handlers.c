#include "runtime/lifecycle/signal_handlers.h"

#include "runtime/conformance/environment/fatal_error.h"
#include "runtime/lifecycle/emergency_heap.h"
#include "runtime/lifecycle/signal_dispositions.h"
#include "runtime/lifecycle/termination.h"
#include "runtime/lifecycle/termination_cause.h"
#include "runtime/stacktrace/fault_guard.h"
#include "runtime/stacktrace/stack_walk.h"
#include "runtime/state/global_lock.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { REPORT_TIMEOUT_SECONDS = 20, HANDLER_STACK_BYTES = 8 << 10 };

static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGSYS};
static const int abort_signals[] = {SIGABRT, SIGTRAP /* GLib's abort */};
static const int interrupt_signals[] = {SIGINT,  SIGTERM, SIGHUP,    SIGQUIT, SIGALRM, SIGUSR1, SIGUSR2,  SIGPIPE,
                                        SIGXCPU, SIGXFSZ, SIGVTALRM, SIGPROF, SIGPOLL, SIGPWR,  SIGSTKFLT};

struct signal_description {
  enum termination_reason reason;
  char name[sizeof "SIGRTMIN+NN"];
};

static struct {
  struct signal_description descriptions[NSIG];
  volatile sig_atomic_t first_signal; /* the signal that started the watchdog, or 0 */
} signals;

static void raise_with_default_action(int number)
{
  sigset_t mask;
  sigemptyset(&mask);
  sigaddset(&mask, number);
  signal(number, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &mask, nullptr);
  raise(number);
}

static void abandon_report([[maybe_unused]] int number)
{
  static const char message[] = "smpi-leaks: the report could not be finished\n";
  [[maybe_unused]] ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
  raise_with_default_action(signals.first_signal);
}

/* The report may wait for a lock that the interrupted code holds. */
static void start_watchdog(int number)
{
  if (signals.first_signal != 0)
    return;
  signals.first_signal = number;
  signal(SIGALRM, abandon_report);
  alarm(REPORT_TIMEOUT_SECONDS);
}

/* A fault recurs when its handler returns. */
static bool is_fault(int number, const siginfo_t* info)
{
  return signals.descriptions[number].reason == TERMINATION_CRASH && number != SIGSYS && info->si_code > 0;
}

static void forward_signal(int number, const siginfo_t* info)
{
  /* SimGrid's handler of SIGINT would call exit, which then aborts. */
  if (signals.descriptions[number].reason == TERMINATION_INTERRUPT || signal_dispositions_has_handler(number)) {
    raise_with_default_action(number);
    return;
  }
  signal_dispositions_restore_action(number);
  if (!is_fault(number, info))
    raise(number);
}

static struct termination_info create_signal_info(int number, const ucontext_t* context)
{
  return termination_create_info(signals.descriptions[number].reason, signals.descriptions[number].name,
                                 processor_get_signal_registers(context));
}

static void terminate_by_signal(int number, const siginfo_t* info, const ucontext_t* context)
{
  if (termination_is_original_process()) {
    start_watchdog(number);
    if (signals.descriptions[number].reason == TERMINATION_INTERRUPT && global_lock_is_held) {
      deferred_signal = number;
      return;
    }
    if (termination_is_reporting())
      abandon_report(number);
    deferred_signal = 0;
    struct termination_info termination = create_signal_info(number, context);
    termination_report_signal(&termination);
  }
  forward_signal(number, info);
}

/* access fails with EFAULT for an unreadable address, without raising a signal. */
static bool has_stack_for_handler(const struct termination_info* termination)
{
  int saved_errno = errno;
  bool is_accessible = true;
  for (uintptr_t offset = 0; is_accessible && offset <= HANDLER_STACK_BYTES; offset += HANDLER_STACK_BYTES / 4)
    is_accessible = access((const char*)termination->registers.sp - offset, F_OK) == 0 || errno != EFAULT;
  errno = saved_errno;
  return is_accessible;
}

static bool is_in_abort(struct registers registers, [[maybe_unused]] void* context)
{
  Dl_info symbol;
  return dladdr((const void*)(registers.pc - 1), &symbol) != 0 && g_strcmp0(symbol.dli_sname, "abort") == 0;
}

/* When the handler returns, abort resets the action to the default and kills the process. */
static bool is_raised_by_abort(const struct termination_info* termination)
{
  if (global_lock_is_held)
    return true;
  global_lock_acquire();
  bool is_raised = stack_walk_find_frame(termination->registers, is_in_abort, nullptr);
  global_lock_release();
  return is_raised;
}

static void handle_signal(int number, siginfo_t* info, void* context)
{
  if ((number == SIGSEGV || number == SIGBUS) && fault_guard_is_active()) {
    pthread_sigmask(SIG_SETMASK, &((const ucontext_t*)context)->uc_sigmask, nullptr);
    fault_guard_abort_callback();
  }
  /* The program cannot recover from a fatal MPI error, although the handlers of test frameworks try to. */
  if (!signal_dispositions_has_handler(number) || fatal_error_get_cause() != nullptr ||
      (termination_is_reporting() && signals.descriptions[number].reason != TERMINATION_INTERRUPT)) {
    terminate_by_signal(number, info, context);
    return;
  }
  struct termination_info termination = create_signal_info(number, context);
  if (is_fault(number, info) && signal_dispositions_needs_thread_stack(number, context)) {
    if (has_stack_for_handler(&termination))
      signal_dispositions_disable_alternate_stack(number);
    else
      terminate_by_signal(number, info, context);
    return;
  }
  termination_cause_record_handler(&termination, THIS_FRAME);
  signal_dispositions_run_handler(number, info, context);
  termination_cause_record_handler(&termination, nullptr);
  if (number == SIGABRT && is_raised_by_abort(&termination))
    terminate_by_signal(number, info, context);
}

/* SimGrid and the sanitizers handle some signals only to print a message before the process terminates. */
static void install_handlers(const int* numbers, size_t count, enum termination_reason reason)
{
  for (const int* number = numbers; number < numbers + count; number++) {
    signals.descriptions[*number].reason = reason;
    if (*number >= SIGRTMIN)
      g_snprintf(signals.descriptions[*number].name, sizeof signals.descriptions->name, "SIGRTMIN+%d",
                 *number - SIGRTMIN);
    else
      g_snprintf(signals.descriptions[*number].name, sizeof signals.descriptions->name, "SIG%s", sigabbrev_np(*number));
    signal_dispositions_interpose_handler(*number, handle_signal, reason != TERMINATION_INTERRUPT || *number == SIGINT);
  }
}

void signal_handlers_init(void)
{
  emergency_heap_init();
  install_handlers(crash_signals, G_N_ELEMENTS(crash_signals), TERMINATION_CRASH);
  install_handlers(abort_signals, G_N_ELEMENTS(abort_signals), TERMINATION_ABORT);
  install_handlers(interrupt_signals, G_N_ELEMENTS(interrupt_signals), TERMINATION_INTERRUPT);
  for (int number = SIGRTMIN; number < SIGRTMAX; number++) /* Valgrind reserves SIGRTMAX */
    install_handlers(&number, 1, TERMINATION_INTERRUPT);
}
