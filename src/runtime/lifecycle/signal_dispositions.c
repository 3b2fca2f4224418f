#include "runtime/lifecycle/signal_dispositions.h"

#include "runtime/loader/hook.h"

#include <errno.h>

struct disposition {
  signal_handler* module_handler; /* nullptr unless the signal is interposed */
  sighandler_t fatal_handler;     /* only prints a message before the default action */
  struct sigaction program_action;
};

static struct {
  struct disposition by_signal[NSIG];
  function original_sigaction;
  function original_signal;
  function original_sysv_signal;
} dispositions;

bool signal_dispositions_has_handler(int number)
{
  sighandler_t handler = dispositions.by_signal[number].program_action.sa_handler;
  return handler != SIG_DFL && handler != SIG_IGN && handler != dispositions.by_signal[number].fatal_handler;
}

static int install_action(int number, int stack_flag)
{
  const struct disposition* disposition = &dispositions.by_signal[number];
  if (disposition->program_action.sa_handler == SIG_IGN)
    return sigaction(number, &disposition->program_action, nullptr);
  struct sigaction action = {.sa_flags = SA_ONSTACK | SA_NODEFER | SA_RESTART};
  if (signal_dispositions_has_handler(number))
    action = disposition->program_action;
  action.sa_sigaction = disposition->module_handler;
  action.sa_flags = (int)((unsigned)action.sa_flags & ~SA_RESETHAND) | SA_SIGINFO | stack_flag;
  return sigaction(number, &action, nullptr);
}

/* A stack overflow can be reported only on the alternate stack. */
static int install_with_default_stack(int number)
{
  return install_action(number, number == SIGSEGV ? SA_ONSTACK : 0);
}

void signal_dispositions_interpose_handler(int number, signal_handler* handler, bool is_current_handler_fatal)
{
  struct disposition* disposition = &dispositions.by_signal[number];
  sigaction(number, nullptr, &disposition->program_action);
  disposition->module_handler = handler;
  disposition->fatal_handler = is_current_handler_fatal ? disposition->program_action.sa_handler : SIG_DFL;
  install_with_default_stack(number);
}

bool signal_dispositions_needs_thread_stack(int number, const ucontext_t* context)
{
  const char* alternate = context->uc_stack.ss_sp;
  bool is_on_alternate =
      (const char*)context >= alternate && (const char*)context < alternate + context->uc_stack.ss_size;
  return is_on_alternate && (context->uc_stack.ss_flags & SS_ONSTACK) == 0 &&
         (dispositions.by_signal[number].program_action.sa_flags & SA_ONSTACK) == 0;
}

void signal_dispositions_disable_alternate_stack(int number)
{
  install_action(number, 0);
}

void signal_dispositions_run_handler(int number, siginfo_t* info, void* context)
{
  struct sigaction action = dispositions.by_signal[number].program_action;
  if (((unsigned)action.sa_flags & SA_RESETHAND) != 0)
    dispositions.by_signal[number].program_action.sa_handler = SIG_DFL;
  if (number == SIGSEGV || dispositions.by_signal[number].program_action.sa_handler == SIG_DFL)
    install_with_default_stack(number);
  if ((action.sa_flags & SA_SIGINFO) != 0)
    action.sa_sigaction(number, info, context);
  else
    action.sa_handler(number); /* NOLINT(clang-analyzer-core.CallAndMessage): the caller has checked for a handler */
}

void signal_dispositions_restore_action(int number)
{
  dispositions.by_signal[number].module_handler = nullptr;
  sigaction(number, &dispositions.by_signal[number].program_action, nullptr);
}

static int intercept_sigaction(int number, const struct sigaction* action, struct sigaction* previous)
{
  if (number <= 0 || number >= NSIG || dispositions.by_signal[number].module_handler == nullptr)
    return sigaction(number, action, previous);
  struct sigaction old = dispositions.by_signal[number].program_action;
  if (action != nullptr) {
    dispositions.by_signal[number].program_action = *action;
    install_with_default_stack(number);
  }
  if (previous != nullptr)
    *previous = old;
  return 0;
}

static sighandler_t set_handler(int number, sighandler_t handler, unsigned flags)
{
  struct sigaction previous;
  if (handler == SIG_ERR) {
    errno = EINVAL;
    return SIG_ERR;
  }
  struct sigaction action = {.sa_handler = handler, .sa_flags = (int)flags};
  return intercept_sigaction(number, &action, &previous) == 0 ? previous.sa_handler : SIG_ERR;
}

static sighandler_t intercept_signal(int number, sighandler_t handler)
{
  return set_handler(number, handler, SA_RESTART);
}

/* In strict ISO C, signal is __sysv_signal, which installs a one-shot handler. */
static sighandler_t intercept_sysv_signal(int number, sighandler_t handler)
{
  return set_handler(number, handler, SA_RESETHAND | SA_NODEFER);
}

void signal_dispositions_add_hooks(GArray* hooks)
{
  const struct hook added[] = {
      {"sigaction", &dispositions.original_sigaction, {(function)intercept_sigaction, (function)intercept_sigaction}},
      {"signal", &dispositions.original_signal, {(function)intercept_signal, (function)intercept_signal}},
      {"__sysv_signal",
       &dispositions.original_sysv_signal,
       {(function)intercept_sysv_signal, (function)intercept_sysv_signal}},
  };
  g_array_append_vals(hooks, added, G_N_ELEMENTS(added));
}
