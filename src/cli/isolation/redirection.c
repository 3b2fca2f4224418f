#include "cli/isolation/redirection.h"

#include "cli/isolation/call_emulation.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_special_file(mode_t type)
{
  return type != 0 && !S_ISREG(type) && !S_ISDIR(type) && !S_ISLNK(type);
}

/* Returns the path that the kernel's own lookup reaches, if that has not diverged. */
static char* get_kernel_path(const struct file_access* file_access, const struct resolved_path* resolved)
{
  return g_strconcat(resolved->is_below_root ? file_view_get_root(file_access->context.view) : "",
                     resolved->logical_path, nullptr);
}

/* Copies up, and moves the caller's descriptors to the copy so that they see later writes. */
static bool copy_up_and_reopen(const struct file_access* file_access, const struct resolved_path* resolved,
                               bool keeps_content)
{
  g_autofree char* old_path = resolved_path_get_location(&file_access->context, resolved);
  g_autofree char* new_path = resolved_path_get_storage(&file_access->context, resolved);
  return file_view_copy_up_entry(file_access->context.view, resolved->logical_path, keeps_content) &&
         (!S_ISREG(resolved->type) || strcmp(old_path, new_path) == 0 ||
          trapped_call_reopen_descriptors(file_access->call, old_path, new_path));
}

static bool prepare_open(const struct file_access* file_access, const struct resolved_path* resolved)
{
  struct file_view* view = file_access->context.view;
  g_autofree char* location = resolved_path_get_location(&file_access->context, resolved);
  if (file_access_is_open_for_writing(file_access)) {
    /* An open that is going to fail must not discard the content. */
    bool truncates = (file_access->flags & (O_TRUNC | O_EXCL | O_DIRECTORY)) == O_TRUNC && access(location, W_OK) == 0;
    return copy_up_and_reopen(file_access, resolved, !truncates && resolved->type != 0);
  }
  if (!S_ISDIR(resolved->type))
    return !(resolved->is_below_root && is_special_file(resolved->type)) ||
           file_view_import_path(view, resolved->logical_path);
  if ((file_access->flags & O_TMPFILE) == O_TMPFILE)
    return file_view_import_path(view, resolved->logical_path);
  bool is_real = !resolved->is_below_root && strcmp(location, resolved->logical_path) == 0;
  return is_real || file_view_import_entries(view, resolved->logical_path);
}

/* Imports what the call needs of `operand`. */
static bool prepare_operand(const struct file_access* file_access, const struct file_operand* operand)
{
  struct file_view* view = file_access->context.view;
  const struct resolved_path* resolved = &operand->resolved;
  if (resolved->domain != DOMAIN_VIEW)
    return true;
  bool is_first = operand == file_access->operands;
  switch (file_access->syscall->operation) {
    case FILE_INSPECT:
      return !(resolved->is_below_root && S_ISDIR(resolved->type)) ||
             file_view_import_path(view, resolved->logical_path);
    case FILE_ATTACH:
      return !resolved->is_below_root || file_view_import_path(view, resolved->logical_path);
    case FILE_EXECUTE:
      return !resolved->is_below_root || copy_up_and_reopen(file_access, resolved, true);
    case FILE_OPEN:
      return prepare_open(file_access, resolved);
    case FILE_MODIFY:
    case FILE_LINK:
      return is_first ? copy_up_and_reopen(file_access, resolved, true)
                      : file_view_import_path(view, resolved->logical_path);
    default:
      /* The kernel tests whether a directory that it removes or replaces is empty. */
      bool is_removed = file_access->syscall->operation == FILE_REMOVE || !is_first;
      return is_removed && S_ISDIR(resolved->type) ? file_view_import_entries(view, resolved->logical_path)
                                                   : file_view_import_path(view, resolved->logical_path);
  }
}

static bool is_reached_by_kernel(const struct file_access* file_access, const struct resolved_path* resolved)
{
  if (resolved->has_diverged || resolved->domain != DOMAIN_VIEW)
    return !resolved->has_diverged;
  enum file_operation operation = file_access->syscall->operation;
  if (operation == FILE_ATTACH || operation == FILE_EXECUTE ||
      (operation == FILE_OPEN && is_special_file(resolved->type)))
    return resolved->is_below_root || file_view_is_original(file_access->context.view, resolved->logical_path);
  g_autofree char* location = operation >= FILE_MODIFY ? resolved_path_get_storage(&file_access->context, resolved)
                                                       : resolved_path_get_location(&file_access->context, resolved);
  g_autofree char* kernel_path = get_kernel_path(file_access, resolved);
  return strcmp(location, kernel_path) == 0;
}

static void record_success(const struct file_access* file_access)
{
  struct file_view* view = file_access->context.view;
  const char* source = file_access->operands[0].resolved.logical_path;
  const char* destination = file_access->operands[1].resolved.logical_path;
  if (file_access->syscall->operation == FILE_REMOVE) {
    file_view_record_removal(view, source);
  } else if (file_access->syscall->operation == FILE_RENAME && strcmp(source, destination) != 0) {
    file_view_record_exchange(view, source, destination);
    if ((file_access->flags & RENAME_EXCHANGE) == 0)
      file_view_record_removal(view, source);
  }
}

/* Returns why the view cannot represent the call's effect on `resolved`, or nullptr. */
static const char* check_operand(const struct file_access* file_access, const struct resolved_path* resolved)
{
  enum file_operation operation = file_access->syscall->operation;
  if (!file_access_is_shared_write(file_access))
    return nullptr;
  if (resolved->domain == DOMAIN_SYSTEM)
    return "it is a kernel setting";
  if (operation == FILE_RENAME && resolved->domain != DOMAIN_VIEW)
    return "it is a temporary file of smpi-leaks";
  g_autofree char* location = resolved_path_get_location(&file_access->context, resolved);
  g_autofree char* stored_path = resolved_path_get_storage(&file_access->context, resolved);
  bool changes_inode = operation == FILE_OPEN || operation == FILE_MODIFY ||
                       (operation == FILE_LINK && resolved == &file_access->operands[0].resolved);
  bool is_real = strcmp(location, stored_path) != 0;
  return changes_inode && is_special_file(resolved->type) && (is_real || S_ISBLK(resolved->type))
             ? "it is a device, FIFO or socket"
             : nullptr;
}

static char* format_denial(const struct resolved_path* resolved, const char* reason)
{
  return g_strdup_printf("access to %s cannot be redirected: %s", resolved->logical_path, reason);
}

/* For a change through a descriptor of a real file or directory. */
static char* redirect_descriptor(const struct file_access* file_access, const struct resolved_path* resolved)
{
  g_autofree char* stored_path = resolved_path_get_storage(&file_access->context, resolved);
  if (resolved->type == 0)
    return format_denial(resolved, "the run has renamed or removed the open file");
  if ((S_ISDIR(resolved->type) && !file_view_import_entries(file_access->context.view, resolved->logical_path)) ||
      !trapped_call_reopen_descriptors(file_access->call, resolved->logical_path, stored_path))
    return format_denial(resolved, g_strerror(errno));
  trapped_call_continue_in_kernel(file_access->call);
  return nullptr;
}

char* redirection_handle_access(const struct file_access* file_access)
{
  enum file_operation operation = file_access->syscall->operation;
  if (file_access->error < 0)
    return g_strdup_printf("a file access cannot be redirected: %s", g_strerror(errno));
  if (operation == FILE_UNSUPPORTED)
    return g_strdup_printf("system call %d cannot be redirected", file_access->call->notification.data.nr);
  if (file_access->error != 0 || operation == FILE_OPTIONAL) {
    trapped_call_return_result(file_access->call, file_access->error != 0 ? -file_access->error : -ENOSYS);
    return nullptr;
  }

  /* The view must record whether a removal or a rename succeeds. */
  bool needs_result =
      (operation == FILE_REMOVE || operation == FILE_RENAME) && file_access_is_shared_write(file_access);
  bool is_native = !needs_result;
  for (const struct file_operand* operand = file_access->operands;
       operand < file_access->operands + file_access->operand_count; operand++) {
    const char* reason = check_operand(file_access, &operand->resolved);
    if (reason != nullptr || !prepare_operand(file_access, operand))
      return format_denial(&operand->resolved, reason != nullptr ? reason : g_strerror(errno));
    is_native &= is_reached_by_kernel(file_access, &operand->resolved);
  }
  if (is_native) {
    trapped_call_continue_in_kernel(file_access->call);
    return nullptr;
  }

  const struct resolved_path* first = &file_access->operands[0].resolved;
  if (file_access->syscall->paths[0].path == 0)
    return redirect_descriptor(file_access, first);
  bool needs_caller = operation == FILE_ATTACH || operation == FILE_EXECUTE || operation == FILE_BIND ||
                      (operation == FILE_OPEN &&
                       (S_ISFIFO(first->type) || (S_ISLNK(first->type) && (file_access->flags & O_PATH) != 0)));
  if (needs_caller && (first->type != 0 || operation == FILE_BIND))
    return format_denial(first, "this call needs a path that is relative to the initial working directory");
  long result = needs_caller ? -ENOENT : emulate_call(file_access);
  if (needs_result && result == 0)
    record_success(file_access);
  trapped_call_return_result(file_access->call, result);
  return nullptr;
}
