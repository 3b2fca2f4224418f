/* The temporary directory of one launch, and the commands that run while it exists. It is private to the launch,
 * because SMPI's copies of libraries have the same names in every run. After workspace_init, the launcher terminates
 * through workspace_exit_with_status or workspace_fatal_error, which remove the directory. A status in this file is a
 * wait status, as waitpid returns it. */
#ifndef SMPI_LEAKS_CLI_WORKSPACE_H
#define SMPI_LEAKS_CLI_WORKSPACE_H

#include "cli/support/child_process.h"

struct workspace {
  char* directory;
  bool keeps_files;
};

/* Creates the directory below `parent_directory`, and starts to forward signals to child processes. */
void workspace_init(struct workspace* workspace, const char* parent_directory, bool keeps_files);

/* Writes the file `name` in the directory, and returns its path. `length` is -1 for a null-terminated `content`. */
char* workspace_write_file(const struct workspace* workspace, const char* name, const char* content, gssize length);

/* Removes `path` recursively, without following symbolic links. */
void workspace_remove_path(const char* path);

/* Returns the environment for tools such as compilers: no preloaded sanitizer, and the directory as TMPDIR. */
char** workspace_get_environment(const struct workspace* workspace);

/* Appends nullptr to `argv`, runs it, and returns its status. */
int workspace_try_command(const struct workspace* workspace, GPtrArray* argv, char** environment,
                          struct child_options options);

/* Like workspace_try_command, but terminates the launcher with any status other than 0. */
void workspace_run_command(const struct workspace* workspace, GPtrArray* argv, char** environment,
                           struct child_options options);

/* Terminates the launcher with the exit code or the signal that `status` denotes. */
[[noreturn]] void workspace_exit_with_status(const struct workspace* workspace, int status);

[[noreturn, gnu::format(printf, 2, 3)]] void workspace_fatal_error(const struct workspace* workspace,
                                                                   const char* format, ...);

#endif
