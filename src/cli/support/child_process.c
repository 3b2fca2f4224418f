#include "cli/support/child_process.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const int forwarded_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};

/* At file scope because a signal handler takes no context argument. */
static volatile struct {
  sig_atomic_t child_pid; /* 0 while no child of child_process_run_sync is running */
  sig_atomic_t pending_signal;
} forwarding;

static void forward_signal(int number, siginfo_t* info, [[maybe_unused]] void* context)
{
  if (forwarding.child_pid == 0)
    forwarding.pending_signal = number;
  else if (info->si_code != SI_KERNEL) /* a signal from the terminal has reached the child too */
    kill(forwarding.child_pid, number);
}

void child_process_forward_signals()
{
  for (size_t i = 0; i < G_N_ELEMENTS(forwarded_signals); i++) {
    struct sigaction action;
    sigaction(forwarded_signals[i], nullptr, &action);
    /* A shell sets SIGINT to SIG_IGN in background jobs, but SimGrid installs its handler regardless. */
    if (action.sa_handler != SIG_IGN || forwarded_signals[i] == SIGINT)
      sigaction(forwarded_signals[i],
                &(struct sigaction){.sa_sigaction = forward_signal, .sa_flags = SA_SIGINFO | SA_RESTART}, nullptr);
  }
}

int child_process_get_pending_signal()
{
  return forwarding.pending_signal;
}

void child_process_set_timeout(int seconds)
{
  timer_t timer = nullptr;
  struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGTERM};
  if (timer_create(CLOCK_MONOTONIC, &event, &timer) == 0)
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_sec = seconds}, nullptr);
}

static void set_up_child(gpointer context)
{
  const struct child_options* options = context;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (options->setup != nullptr)
    options->setup(options->setup_context);
}

static bool spawn_child(char** argv, char** environment, GSpawnFlags stdin_flags, struct child_options options,
                        GPid* pid, GError** error)
{
  GSpawnFlags flags = stdin_flags | G_SPAWN_SEARCH_PATH | G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_DO_NOT_REAP_CHILD;
  return g_spawn_async_with_fds(options.directory, argv, environment, flags, set_up_child, &options, pid, -1, -1,
                                options.stderr_override != nullptr ? *options.stderr_override : -1, error);
}

bool child_process_start_async(char** argv, char** environment, struct child_options options, GPid* pid, GError** error)
{
  return spawn_child(argv, environment, G_SPAWN_DEFAULT, options, pid, error);
}

bool child_process_run_sync(char** argv, char** environment, struct child_options options, int* status, GError** error)
{
  GPid pid = 0;
  *status = forwarding.pending_signal;
  if (*status != 0)
    return true;
  if (!spawn_child(argv, environment, G_SPAWN_CHILD_INHERITS_STDIN, options, &pid, error))
    return false;
  forwarding.child_pid = pid;
  if (forwarding.pending_signal != 0)
    kill(pid, forwarding.pending_signal);
  while (waitpid(pid, status, 0) < 0 && errno == EINTR)
    continue;
  forwarding.child_pid = 0;
  return true;
}

void child_process_exit_with_status(int status)
{
  if (WIFSIGNALED(status)) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); /* preserves the child's core dump */
    signal(WTERMSIG(status), SIG_DFL);
    raise(WTERMSIG(status));
  }
  exit(WEXITSTATUS(status));
}
