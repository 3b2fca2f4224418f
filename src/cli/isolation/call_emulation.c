#include "cli/isolation/call_emulation.h"

#include "cli/isolation/scoped_descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>

static long emulate_open(const struct file_access* file_access, const char* path, mode_t mode)
{
  /* The kernel does not transfer O_PATH descriptors. */
  AUTO_CLOSE int descriptor = open(path, (file_access->flags & ~O_PATH) | O_CLOEXEC | O_NOCTTY, mode);
  int number = descriptor < 0 ? -1 : trapped_call_add_descriptor(file_access->call, descriptor, file_access->flags);
  return number < 0 ? -errno : number;
}

long emulate_call(const struct file_access* file_access)
{
  const struct file_syscall* row = file_access->syscall;
  const struct trapped_call* call = file_access->call;
  __u64 arguments[1 + G_N_ELEMENTS(call->notification.data.args)] = {}; /* by position */
  memcpy(arguments + 1, call->notification.data.args, sizeof call->notification.data.args);

  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  for (int i = 0; i < file_access->operand_count; i++) {
    const struct file_operand* operand = &file_access->operands[i];
    g_autofree char* path = row->operation >= FILE_MODIFY
                                ? resolved_path_get_storage(&file_access->context, &operand->resolved)
                                : resolved_path_get_location(&file_access->context, &operand->resolved);
    g_ptr_array_add(paths, g_strconcat(path, operand->suffix, nullptr));
    arguments[row->paths[i].path] = (uintptr_t)paths->pdata[i];
  }
  if (row->mode != 0 && (row->operation != FILE_OPEN || (file_access->flags & (O_CREAT | __O_TMPFILE)) != 0))
    arguments[row->mode] &= ~(__u64)trapped_call_get_umask(call);
  if (row->operation == FILE_OPEN)
    return emulate_open(file_access, paths->pdata[0], (mode_t)arguments[row->mode]);

  char string[PATH_MAX + 1] = {};
  if (row->string != 0) {
    if (trapped_call_read_memory(call, arguments[row->string], string, PATH_MAX) < 0)
      return -EFAULT;
    arguments[row->string] = (uintptr_t)string;
  }
  char buffer[XATTR_SIZE_MAX];
  __u64 address = row->buffer.position != 0 ? arguments[row->buffer.position] : 0;
  bool has_variable_size = row->buffer.size_position != 0;
  size_t size = has_variable_size ? MIN(arguments[row->buffer.size_position], sizeof buffer) : row->buffer.size;
  if (address != 0) {
    arguments[row->buffer.position] = (uintptr_t)buffer;
    arguments[row->buffer.size_position] = size;
    if (row->operation != FILE_INSPECT && trapped_call_read_memory(call, address, buffer, size) != (ssize_t)size)
      return -EFAULT;
  }
  long result = syscall(row->number, arguments[1], arguments[2], arguments[3], arguments[4], arguments[5]);
  if (result < 0)
    return -errno;
  size = has_variable_size ? MIN(size, (size_t)result) : size;
  bool has_output = address != 0 && row->operation == FILE_INSPECT;
  return has_output && trapped_call_write_memory(call, address, buffer, size) != (ssize_t)size ? -EFAULT : result;
}
