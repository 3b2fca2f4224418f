#include "cli/isolation/file_access.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>

static __u64 get_argument(const struct file_access* file_access, int position)
{
  return position != 0 ? file_access->call->notification.data.args[position - 1] : 0;
}

static bool should_follow_last_link(const struct file_access* file_access, const struct file_operand* operand)
{
  int flags = file_access->flags;
  switch (file_access->syscall->operation) {
    case FILE_CREATE:
    case FILE_BIND:
    case FILE_REMOVE:
    case FILE_RENAME:
      return false;
    case FILE_LINK:
      return operand == file_access->operands && ((flags & AT_SYMLINK_FOLLOW) != 0 || *operand->suffix != '\0');
    case FILE_OPEN:
      return *operand->suffix != '\0' || ((flags & O_NOFOLLOW) == 0 && (~flags & (O_CREAT | O_EXCL)) != 0);
    default:
      return *operand->suffix != '\0' || (file_access->syscall->follows_link && (flags & AT_SYMLINK_NOFOLLOW) == 0);
  }
}

/* Leaves `path` empty for a null pointer, and for a socket address that is no path. Returns as resolve_path does. */
static int read_path(const struct file_access* file_access, __u64 address, char path[PATH_MAX])
{
  *path = '\0';
  if (address == 0)
    return 0;
  struct sockaddr_un socket_address = {};
  bool is_socket = file_access->syscall->address_size != 0;
  size_t address_size =
      MIN((socklen_t)get_argument(file_access, file_access->syscall->address_size), sizeof socket_address);
  ssize_t length = is_socket ? trapped_call_read_memory(file_access->call, address, &socket_address, address_size)
                             : trapped_call_read_memory(file_access->call, address, path, PATH_MAX);
  if (length < 0)
    return errno == EFAULT ? EFAULT : -1;
  if (socket_address.sun_family == AF_UNIX)
    *(char*)mempcpy(path, socket_address.sun_path, sizeof socket_address.sun_path) = '\0';
  return is_socket || memchr(path, '\0', (size_t)length) != nullptr ? 0 : ENAMETOOLONG;
}

static const char* get_suffix(const char* path)
{
  if (g_str_has_suffix(path, "/.") || g_str_has_suffix(path, "/.."))
    return "/.";
  return g_str_has_suffix(path, "/") ? "/" : "";
}

static int decode_operand(struct file_access* file_access, struct path_arguments positions)
{
  char path[PATH_MAX];
  __u64 address = get_argument(file_access, positions.path);
  int error = read_path(file_access, address, path);
  if (error != 0)
    return error;
  enum file_operation operation = file_access->syscall->operation;
  int descriptor = positions.descriptor != 0 ? (int)get_argument(file_access, positions.descriptor) : AT_FDCWD;
  bool is_descriptor = *path == '\0' && file_access->operand_count == 0 &&
                       (operation == FILE_MODIFY || operation == FILE_LINK) &&
                       (address == 0 ? descriptor >= 0 : (file_access->flags & AT_EMPTY_PATH) != 0);
  if (*path == '\0' && !is_descriptor)
    return file_access->syscall->paths[1].path != 0 ? ENOENT : 0;

  pid_t thread_id = file_access->context.thread_id;
  g_autofree char* base = descriptor == AT_FDCWD ? g_strdup_printf("/proc/%d/cwd/", thread_id)
                                                 : g_strdup_printf("/proc/%d/fd/%d/", thread_id, descriptor);
  g_autofree char* absolute_path = g_strconcat(*path == '/' ? "" : base, path, nullptr);
  struct file_operand* operand = &file_access->operands[file_access->operand_count++];
  *operand = (struct file_operand){.suffix = is_descriptor ? "" : get_suffix(absolute_path)};
  return resolve_path(&file_access->context, absolute_path,
                      is_descriptor || should_follow_last_link(file_access, operand), &operand->resolved);
}

struct file_access file_access_decode_call(const struct trapped_call* call, struct path_context context)
{
  const struct file_syscall* syscall = file_syscalls_find_row(&call->notification.data);
  context.thread_id = (pid_t)call->notification.pid;
  struct file_access file_access = {call, syscall, context};
  file_access.flags = (int)get_argument(&file_access, syscall->flags);
  if (syscall->operation == FILE_OPEN && syscall->flags == 0)
    file_access.flags = O_WRONLY | O_CREAT | O_TRUNC;
  else if (syscall->operation == FILE_OPEN && (file_access.flags & O_PATH) != 0)
    file_access.flags &= O_PATH | O_CLOEXEC | O_DIRECTORY | O_NOFOLLOW;
  for (size_t i = 0; i < G_N_ELEMENTS(syscall->paths) && file_access.error == 0; i++) {
    if (syscall->paths[i].path != 0 || syscall->paths[i].descriptor != 0)
      file_access.error = decode_operand(&file_access, syscall->paths[i]);
  }
  /* A lock on a terminal or on /dev/null is no change. */
  if (syscall->number == SYS_flock && file_access.operand_count != 0 && S_ISCHR(file_access.operands[0].resolved.type))
    file_access.operands[0].resolved.domain = DOMAIN_PRIVATE;
  return file_access;
}

void file_access_destroy(struct file_access* file_access)
{
  for (int i = 0; i < file_access->operand_count; i++)
    resolved_path_destroy(&file_access->operands[i].resolved);
}

bool file_access_is_open_for_writing(const struct file_access* file_access)
{
  mode_t type = file_access->operands[0].resolved.type;
  return file_access->syscall->operation == FILE_OPEN &&
         (type == 0 ? (file_access->flags & O_CREAT) != 0
                    : (S_ISREG(type) || S_ISBLK(type)) && (file_access->flags & (O_ACCMODE | O_TRUNC)) != 0);
}

bool file_access_is_shared_write(const struct file_access* file_access)
{
  enum file_operation operation = file_access->syscall->operation;
  if (file_access->error < 0 || operation >= FILE_OPTIONAL)
    return true;
  bool is_shared = false;
  for (int i = 0; i < file_access->operand_count; i++)
    is_shared |= file_access->operands[i].resolved.domain != DOMAIN_PRIVATE;
  return is_shared && file_access->error == 0 &&
         (operation >= FILE_MODIFY || file_access_is_open_for_writing(file_access));
}
