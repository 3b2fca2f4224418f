/* Keeps the runs of an exploration from changing each other's files.
 *
 * A fork server starts under a seccomp filter, and a thread of the launcher answers the file system calls of its runs.
 * The calls of an isolated run are redirected to a file view. The first run uses the real files, and is suspended at
 * its first write until the isolated runs, which read those files, have ended. */
#ifndef SMPI_LEAKS_ISOLATION_FILE_MONITOR_H
#define SMPI_LEAKS_ISOLATION_FILE_MONITOR_H

#include <glib.h>

struct file_monitor;

/* Returns 0 if this system supports monitors, else an errno value. */
int file_monitor_probe_support();

/* For isolated runs, `view_root` is a path that does not exist, relative to the directory `workspace`. For the first
 * run it is nullptr. Returns nullptr with errno set on failure. */
struct file_monitor* file_monitor_new(const char* workspace, const char* view_root);

/* A GSpawnChildSetupFunc that puts one child under the monitor `context`. */
void file_monitor_attach_child(gpointer context);

/* Call after the monitored processes have ended. */
void file_monitor_free(struct file_monitor* monitor);

/* Discards the changes and the denial of the previous isolated run. Returns the working directory of the next, or
 * nullptr with errno set. */
char* file_monitor_reset_view(struct file_monitor* monitor);

/* Returns the value of $TMPDIR for isolated runs, or nullptr to leave it unchanged. */
char* file_monitor_get_temporary_directory(const struct file_monitor* monitor);

/* Returns why a call of the current isolated run was denied, or nullptr. The string is interned. */
const char* file_monitor_get_denial(const struct file_monitor* monitor);

/* Whether the first run waits for file_monitor_allow_writes. */
bool file_monitor_is_suspending(const struct file_monitor* monitor);

/* Returns the microseconds for which the current run has been suspended, or has waited for copies. */
gint64 file_monitor_get_wait_time(const struct file_monitor* monitor);

/* Resumes the first run, and allows its later writes. */
void file_monitor_allow_writes(struct file_monitor* monitor);

#endif
