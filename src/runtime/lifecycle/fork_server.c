#include "runtime/lifecycle/fork_server.h"

#include "common/errors.h"
#include "common/options/environment.h"
#include "common/options/fork_protocol.h"
#include "common/options/inherited_files.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static bool receive_request(int socket, struct fork_request* request, int descriptors[FORK_DESCRIPTOR_COUNT])
{
  union fork_descriptors control;
  struct msghdr message = {.msg_iov = &(struct iovec){request, sizeof *request},
                           .msg_iovlen = 1,
                           .msg_control = &control,
                           .msg_controllen = sizeof control};
  if (recvmsg(socket, &message, 0) != sizeof *request || message.msg_controllen != sizeof control)
    return false;
  memcpy(descriptors, CMSG_DATA(&control.header), FORK_DESCRIPTOR_COUNT * sizeof *descriptors);
  return true;
}

static void prepare_run_process(struct fork_request request, const int descriptors[FORK_DESCRIPTOR_COUNT])
{
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int stream = 0; stream < FORK_DIRECTORY_INDEX; stream++)
    dup2(descriptors[stream], stream);
  if (request.is_isolated) {
    if (fchdir(descriptors[FORK_DIRECTORY_INDEX]) != 0)
      fatal_error("cannot change to the working directory of a run: %s", g_strerror(errno));
    g_autofree char* directory = getcwd(nullptr, 0); /* g_get_current_dir would return the old $PWD */
    g_setenv("PWD", directory, TRUE);
    inherited_files_reopen(g_getenv(ENVIRONMENT_INHERITED_FILES));
  }
  g_unsetenv(ENVIRONMENT_INHERITED_FILES);
  g_autofree char* settings = g_strdup_printf("%s schedule:%d", g_getenv(ENVIRONMENT_SETTINGS), request.schedule);
  g_setenv(ENVIRONMENT_SETTINGS, settings, TRUE);
}

/* Orphans of `run` are reparented to the server. They might hold a lock or a port that the next run needs. */
static void kill_orphans(pid_t run)
{
  g_autofree char* path = g_strdup_printf("/proc/self/task/%d/children", getpid());
  for (bool has_killed_child = true; has_killed_child;) {
    g_autofree char* children = nullptr;
    g_file_get_contents(path, &children, nullptr, nullptr);
    has_killed_child = false;
    pid_t child = 0;
    for (char* rest = children; rest != nullptr && (child = (pid_t)g_ascii_strtoll(rest, &rest, 10)) > 0;)
      has_killed_child |= child != run && kill(child, SIGKILL) == 0 && waitpid(child, nullptr, 0) == child;
  }
}

static void supervise_run(int socket, pid_t run)
{
  send(socket, &(struct fork_status){run}, sizeof(struct fork_status), MSG_NOSIGNAL);
  /* `run` is not reaped yet, so that its pid is not reused while the launcher may still signal it. */
  siginfo_t exit_info = {};
  waitid(P_PID, (id_t)run, &exit_info, WEXITED | WNOWAIT);
  kill_orphans(run);
  int status = exit_info.si_code == CLD_EXITED ? W_EXITCODE(exit_info.si_status, 0) : exit_info.si_status;
  send(socket, &(struct fork_status){run, true, status}, sizeof(struct fork_status), MSG_NOSIGNAL);
}

void fork_server_run_if_requested(void)
{
  if (g_getenv(ENVIRONMENT_FORK_SOCKET) == nullptr)
    return;
  int socket = (int)g_ascii_strtoll(g_getenv(ENVIRONMENT_FORK_SOCKET), nullptr, 10);
  g_unsetenv(ENVIRONMENT_FORK_SOCKET);
  /* A signal from the terminal is meant for the run. The server must survive it to report the run's exit status. */
  sigset_t all_signals;
  sigset_t blocked;
  sigfillset(&all_signals);
  sigprocmask(SIG_BLOCK, &all_signals, &blocked);

  prctl(PR_SET_CHILD_SUBREAPER, 1);
  struct fork_request request;
  int descriptors[FORK_DESCRIPTOR_COUNT];
  for (pid_t run = 0;;) {
    bool has_request = receive_request(socket, &request, descriptors);
    if (run != 0)
      waitpid(run, nullptr, 0);
    if (!has_request)
      _exit(0);
    run = fork();
    if (run < 0)
      fatal_error("cannot start a run: %s", g_strerror(errno));
    if (run == 0)
      prepare_run_process(request, descriptors);
    for (int i = 0; i < FORK_DESCRIPTOR_COUNT; i++)
      close(descriptors[i]);
    if (run == 0)
      break;
    supervise_run(socket, run);
  }
  close(socket);
  sigprocmask(SIG_SETMASK, &blocked, nullptr);
}
