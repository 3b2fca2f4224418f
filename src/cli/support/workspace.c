#include "cli/support/workspace.h"

#include "cli/support/preload.h"
#include "common/errors.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>

void workspace_init(struct workspace* workspace, const char* parent_directory, bool keeps_files)
{
  child_process_forward_signals();
  g_autofree char* absolute_parent = g_canonicalize_filename(parent_directory, nullptr);
  *workspace = (struct workspace){g_canonicalize_filename("smpi-leaks-XXXXXX", absolute_parent), keeps_files};
  if (g_mkdtemp(workspace->directory) == nullptr)
    fatal_error("cannot create a directory in %s: %s", parent_directory, g_strerror(errno));
}

char* workspace_write_file(const struct workspace* workspace, const char* name, const char* content, gssize length)
{
  GError* error = nullptr;
  char* path = g_build_filename(workspace->directory, name, nullptr);
  if (!g_file_set_contents(path, content, length, &error))
    workspace_fatal_error(workspace, "%s", error->message);
  return path;
}

char** workspace_get_environment(const struct workspace* workspace)
{
  return g_environ_setenv(preload_remove_sanitizers(g_get_environ()), "TMPDIR", workspace->directory, TRUE);
}

int workspace_try_command(const struct workspace* workspace, GPtrArray* argv, char** environment,
                          struct child_options options)
{
  GError* error = nullptr;
  int status = 0;
  g_ptr_array_add(argv, nullptr);
  if (!child_process_run_sync((char**)argv->pdata, environment, options, &status, &error))
    workspace_fatal_error(workspace, "%s", error->message);
  return status;
}

void workspace_run_command(const struct workspace* workspace, GPtrArray* argv, char** environment,
                           struct child_options options)
{
  int status = workspace_try_command(workspace, argv, environment, options);
  if (status != 0)
    workspace_exit_with_status(workspace, status);
}

static int remove_entry(const char* path, [[maybe_unused]] const struct stat* status, [[maybe_unused]] int type,
                        [[maybe_unused]] struct FTW* walk)
{
  return remove(path);
}

void workspace_remove_path(const char* path)
{
  nftw(path, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
}

static void release_directory(const struct workspace* workspace)
{
  if (workspace->keeps_files)
    print_error("the temporary files are kept in %s", workspace->directory);
  else
    workspace_remove_path(workspace->directory);
}

void workspace_exit_with_status(const struct workspace* workspace, int status)
{
  release_directory(workspace);
  child_process_exit_with_status(status);
}

void workspace_fatal_error(const struct workspace* workspace, const char* format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  char* message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  release_directory(workspace);
  fatal_error("%s", message);
}
