#include "cli/isolation/trapped_call.h"

#include "cli/isolation/scoped_descriptor.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/uio.h>

bool trapped_call_is_pending(const struct trapped_call* call)
{
  return ioctl(call->listener, SECCOMP_IOCTL_NOTIF_ID_VALID, &call->notification.id) == 0;
}

static void send_response(const struct trapped_call* call, struct seccomp_notif_resp response)
{
  response.id = call->notification.id;
  ioctl(call->listener, SECCOMP_IOCTL_NOTIF_SEND, &response); /* fails if the caller was killed */
}

void trapped_call_continue_in_kernel(const struct trapped_call* call)
{
  send_response(call, (struct seccomp_notif_resp){.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE});
}

void trapped_call_return_result(const struct trapped_call* call, long result)
{
  send_response(call, (struct seccomp_notif_resp){.val = MAX(result, 0), .error = (int)MIN(result, 0)});
}

ssize_t trapped_call_read_memory(const struct trapped_call* call, __u64 address, void* buffer, size_t size)
{
  return process_vm_readv((pid_t)call->notification.pid, &(struct iovec){buffer, size}, 1,
                          &(struct iovec){GSIZE_TO_POINTER(address), size}, 1, 0);
}

ssize_t trapped_call_write_memory(const struct trapped_call* call, __u64 address, void* buffer, size_t size)
{
  /* The buffer of an interrupted call may be in use for something else. */
  if (!trapped_call_is_pending(call))
    return -1;
  return process_vm_writev((pid_t)call->notification.pid, &(struct iovec){buffer, size}, 1,
                           &(struct iovec){GSIZE_TO_POINTER(address), size}, 1, 0);
}

/* Returns the number after `label` in the caller's file `name` in /proc, or 0. A leading zero denotes octal. */
static long read_process_field(const struct trapped_call* call, const char* name, const char* label)
{
  g_autofree char* path = g_strdup_printf("/proc/%u/%s", call->notification.pid, name);
  g_autofree char* content = nullptr;
  const char* field = g_file_get_contents(path, &content, nullptr, nullptr) ? strstr(content, label) : nullptr;
  return field != nullptr ? strtol(field + strlen(label), nullptr, 0) : 0;
}

mode_t trapped_call_get_umask(const struct trapped_call* call)
{
  return (mode_t)read_process_field(call, "status", "\nUmask:");
}

/* `number` is the descriptor to replace, or -1. */
static int install_descriptor(const struct trapped_call* call, int descriptor, int flags, int number)
{
  return ioctl(call->listener, SECCOMP_IOCTL_NOTIF_ADDFD,
               &(struct seccomp_notif_addfd){call->notification.id, number < 0 ? 0 : SECCOMP_ADDFD_FLAG_SETFD,
                                             (__u32)descriptor, (__u32)MAX(number, 0), flags & O_CLOEXEC});
}

int trapped_call_add_descriptor(const struct trapped_call* call, int descriptor, int flags)
{
  return install_descriptor(call, descriptor, flags, -1);
}

bool trapped_call_reopen_descriptors(const struct trapped_call* call, const char* old_path, const char* new_path)
{
  g_autofree char* directory = g_strdup_printf("/proc/%u/fd", call->notification.pid);
  g_autoptr(GDir) listing = g_dir_open(directory, 0, nullptr);
  for (const char* name = nullptr; listing != nullptr && (name = g_dir_read_name(listing)) != nullptr;) {
    g_autofree char* link = g_build_filename(directory, name, nullptr);
    g_autofree char* target = g_file_read_link(link, nullptr);
    if (g_strcmp0(target, old_path) != 0)
      continue;
    g_autofree char* information = g_build_filename("fdinfo", name, nullptr);
    int flags = (int)read_process_field(call, information, "flags:");
    AUTO_CLOSE int descriptor = open(new_path, (flags & ~O_PATH) | O_CLOEXEC);
    if (descriptor < 0 || lseek(descriptor, read_process_field(call, information, "pos:"), SEEK_SET) < 0 ||
        install_descriptor(call, descriptor, flags, (int)strtol(name, nullptr, 10)) < 0)
      return false;
  }
  return listing != nullptr;
}
