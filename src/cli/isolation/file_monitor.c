#include "cli/isolation/file_monitor.h"

#include "cli/isolation/redirection.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* From Linux 6.6: the caller and the listener then share one core. */
static constexpr unsigned long IOCTL_SET_LISTENER_FLAGS = SECCOMP_IOW(4, __u64);
static constexpr unsigned long LISTENER_SYNC_WAKE_UP = 1;

/* Microseconds. A redirection that takes longer has copied a file. */
static constexpr gint64 MIN_COPY_DURATION = 10'000;

struct file_monitor {
  int sockets[2]; /* the child sends the listener from the second to the first; a shutdown stops the thread */
  char* workspace;
  GThread* thread;

  GMutex mutex;            /* guards the fields below */
  struct file_view* view;  /* nullptr for the first run */
  GHashTable* directories; /* of struct path_context */
  bool allows_writes;
  GArray* suspended_calls; /* struct trapped_call */

  /* The main thread reads these without the mutex, which a long copy holds. */
  const char* _Atomic denial;
  _Atomic gint64 wait_start_time; /* the start of the suspension or of the current redirection, or 0 */
  _Atomic gint64 total_wait_time; /* of the completed waits, in microseconds */
};

struct listener_message {
  struct msghdr header;
  struct iovec vector;
  char payload;
  alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

static void init_listener_message(struct listener_message* message)
{
  *message = (struct listener_message){.header = {.msg_iov = &message->vector,
                                                  .msg_iovlen = 1,
                                                  .msg_control = message->control,
                                                  .msg_controllen = sizeof message->control},
                                       .vector = {&message->payload, 1}};
}

int file_monitor_probe_support()
{
  pid_t child = fork();
  if (child == 0) {
    int listener = file_syscalls_install_filter(false);
    /* A kernel that can transfer descriptors reports that notification 0 does not exist. */
    if (listener >= 0)
      ioctl(listener, SECCOMP_IOCTL_NOTIF_ADDFD, &(struct seccomp_notif_addfd){.srcfd = (__u32)listener});
    _exit(errno == ENOENT ? 0 : errno);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0)
    return errno;
  return WIFEXITED(status) ? WEXITSTATUS(status) : ENOSYS;
}

void file_monitor_attach_child(gpointer context)
{
  const struct file_monitor* monitor = context;
  int listener = file_syscalls_install_filter(monitor->view != nullptr);
  struct listener_message message;
  init_listener_message(&message);
  struct cmsghdr* control = CMSG_FIRSTHDR(&message.header);
  *control = (struct cmsghdr){CMSG_LEN(sizeof listener), SOL_SOCKET, SCM_RIGHTS};
  memcpy(CMSG_DATA(control), &listener, sizeof listener);
  if (listener < 0 || sendmsg(monitor->sockets[1], &message.header, MSG_NOSIGNAL) < 0)
    _exit(EXIT_FAILURE);
  close(listener);
}

/* Returns -1 if the monitor is stopped first. */
static int receive_listener(const struct file_monitor* monitor)
{
  struct listener_message message;
  init_listener_message(&message);
  int listener = -1;
  if (recvmsg(monitor->sockets[0], &message.header, MSG_CMSG_CLOEXEC) > 0 && message.header.msg_controllen != 0)
    memcpy(&listener, CMSG_DATA((struct cmsghdr*)message.control), sizeof listener);
  return listener;
}

static gint64 get_current_wait_time(const struct file_monitor* monitor)
{
  gint64 start = monitor->wait_start_time;
  gint64 duration = start != 0 ? g_get_monotonic_time() - start : 0;
  return duration >= MIN_COPY_DURATION ? duration : 0;
}

static void end_wait(struct file_monitor* monitor)
{
  monitor->total_wait_time += get_current_wait_time(monitor);
  monitor->wait_start_time = 0;
}

static void handle_isolated_call(struct file_monitor* monitor, const struct file_access* file_access)
{
  monitor->wait_start_time = g_get_monotonic_time();
  g_autofree char* denial = redirection_handle_access(file_access);
  end_wait(monitor);
  if (denial == nullptr)
    return;
  /* The denial does not matter to a caller that was killed meanwhile. */
  if (monitor->denial == nullptr && trapped_call_is_pending(file_access->call))
    monitor->denial = g_intern_string(denial);
  trapped_call_return_result(file_access->call, -EROFS);
}

static void suspend_call(struct file_monitor* monitor, const struct trapped_call* call)
{
  g_array_append_vals(monitor->suspended_calls, call, 1);
  if (monitor->wait_start_time == 0)
    monitor->wait_start_time = g_get_monotonic_time();
  g_main_context_wakeup(nullptr);
}

static void handle_call(struct file_monitor* monitor, const struct trapped_call* call)
{
  g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&monitor->mutex);
  if (monitor->allows_writes) {
    trapped_call_continue_in_kernel(call);
    return;
  }
  struct file_access file_access =
      file_access_decode_call(call, (struct path_context){monitor->view, monitor->workspace, monitor->directories});
  if (monitor->view != nullptr)
    handle_isolated_call(monitor, &file_access);
  else if (file_access_is_shared_write(&file_access))
    suspend_call(monitor, call);
  else
    trapped_call_continue_in_kernel(call);
  file_access_destroy(&file_access);
}

/* Returns the listener, which stays open for the suspended calls. */
static gpointer serve_calls(gpointer context)
{
  struct file_monitor* monitor = context;
  /* Signals are for the main thread. With SIGXFSZ blocked, a copy that exceeds RLIMIT_FSIZE fails with EFBIG. */
  sigset_t all_signals;
  sigfillset(&all_signals);
  pthread_sigmask(SIG_BLOCK, &all_signals, nullptr);

  int listener = receive_listener(monitor);
  ioctl(listener, IOCTL_SET_LISTENER_FLAGS, LISTENER_SYNC_WAKE_UP);
  struct pollfd events[] = {{listener, POLLIN}, {monitor->sockets[0], POLLIN}};
  while (events[1].revents == 0 && (events[0].revents & POLLHUP) == 0) {
    struct trapped_call call = {listener};
    if (poll(events, G_N_ELEMENTS(events), -1) > 0 && (events[0].revents & POLLIN) != 0 &&
        ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call.notification) == 0)
      handle_call(monitor, &call);
  }
  return GINT_TO_POINTER(listener);
}

struct file_monitor* file_monitor_new(const char* workspace, const char* view_root)
{
  struct file_monitor* monitor = g_new0(struct file_monitor, 1);
  monitor->workspace = realpath(workspace, nullptr);
  if (monitor->workspace == nullptr || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, monitor->sockets) != 0) {
    free(monitor->workspace);
    g_free(monitor);
    return nullptr;
  }
  if (view_root != nullptr) {
    g_autofree char* root = g_build_filename(monitor->workspace, view_root, nullptr);
    monitor->view = file_view_new(root, monitor->workspace);
  }
  monitor->suspended_calls = g_array_new(FALSE, FALSE, sizeof(struct trapped_call));
  monitor->directories = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
  g_mutex_init(&monitor->mutex);
  monitor->thread = g_thread_new("file monitor", serve_calls, monitor);
  return monitor;
}

void file_monitor_free(struct file_monitor* monitor)
{
  shutdown(monitor->sockets[1], SHUT_RDWR);
  close(GPOINTER_TO_INT(g_thread_join(monitor->thread)));
  close(monitor->sockets[0]);
  close(monitor->sockets[1]);
  g_clear_pointer(&monitor->view, file_view_free);
  g_array_unref(monitor->suspended_calls);
  g_hash_table_unref(monitor->directories);
  g_mutex_clear(&monitor->mutex);
  free(monitor->workspace);
  g_free(monitor);
}

char* file_monitor_reset_view(struct file_monitor* monitor)
{
  g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&monitor->mutex);
  monitor->denial = nullptr;
  monitor->total_wait_time = 0;
  g_hash_table_remove_all(monitor->directories);
  g_autofree char* directory = getcwd(nullptr, 0);
  const char* logical_path = g_strcmp0(directory, "/") == 0 ? "" : directory;
  if (directory == nullptr || !file_view_reset_entries(monitor->view) ||
      !file_view_import_path(monitor->view, logical_path))
    return nullptr;
  return g_strconcat(file_view_get_root(monitor->view), logical_path, nullptr);
}

char* file_monitor_get_temporary_directory(const struct file_monitor* monitor)
{
  g_autofree char* directory = realpath(g_get_tmp_dir(), nullptr);
  return directory != nullptr && monitor->view != nullptr
             ? g_strconcat(file_view_get_root(monitor->view), directory, nullptr)
             : nullptr;
}

const char* file_monitor_get_denial(const struct file_monitor* monitor)
{
  return monitor->denial;
}

bool file_monitor_is_suspending(const struct file_monitor* monitor)
{
  return monitor->view == nullptr && monitor->wait_start_time != 0;
}

gint64 file_monitor_get_wait_time(const struct file_monitor* monitor)
{
  gint64 current_wait = get_current_wait_time(monitor);
  return current_wait + monitor->total_wait_time;
}

void file_monitor_allow_writes(struct file_monitor* monitor)
{
  g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&monitor->mutex);
  monitor->allows_writes = true;
  end_wait(monitor);
  for (guint i = 0; i < monitor->suspended_calls->len; i++)
    trapped_call_continue_in_kernel(&g_array_index(monitor->suspended_calls, struct trapped_call, i));
  g_array_set_size(monitor->suspended_calls, 0);
}
