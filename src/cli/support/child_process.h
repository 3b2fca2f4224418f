/* Child processes that behave as if each were the launcher: they inherit its standard streams, receive its signals,
 * and determine its exit status. A status in this file is a wait status, as waitpid returns it. */
#ifndef SMPI_LEAKS_CLI_CHILD_PROCESS_H
#define SMPI_LEAKS_CLI_CHILD_PROCESS_H

#include <glib.h>

struct child_options {
  const char* directory;      /* the working directory, or nullptr for the launcher's */
  const int* stderr_override; /* points to the descriptor that replaces stderr, or is nullptr */
  GSpawnChildSetupFunc setup; /* called with `setup_context` between fork and exec, or nullptr */
  gpointer setup_context;
};

/* Installs handlers that forward termination signals to the running child, so that the launcher can clean up. */
void child_process_forward_signals();

/* Returns the signal that arrived while no child of child_process_run_sync was running, or 0. */
int child_process_get_pending_signal();

/* Sends SIGTERM to the launcher after `seconds`, as timeout(1) would. */
void child_process_set_timeout(int seconds);

/* Starts `argv` without standard input, stores its process id in `pid`, and does not wait. The child is killed when the
 * launcher exits. */
bool child_process_start_async(char** argv, char** environment, struct child_options options, GPid* pid,
                               GError** error);

/* Runs `argv` and sets `status`. If a signal is pending, nothing starts and `status` denotes that signal. Returns false
 * if `argv` cannot be executed. */
bool child_process_run_sync(char** argv, char** environment, struct child_options options, int* status, GError** error);

/* Terminates the launcher with the exit code or the signal that `status` denotes. */
[[noreturn]] void child_process_exit_with_status(int status);

#endif
