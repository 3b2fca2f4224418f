#include "common/options/output_files.h"

#include "common/errors.h"
#include "common/options/file_content.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Whether `path` is the /proc link of a file descriptor that is not read-only. /dev/stdout may resolve to a regular
 * file, which a rename would detach from the program's descriptor. */
static bool is_descriptor_link(const char* path)
{
  struct stat status;
  return fnmatch("/proc/*/fd/*", path, 0) == 0 && (lstat(path, &status) != 0 || (status.st_mode & S_IWUSR) != 0);
}

static char* resolve_parent_directory(const char* path)
{
  g_autofree char* directory = g_path_get_dirname(path);
  g_autofree char* real_directory = realpath(directory, nullptr);
  return real_directory != nullptr ? g_build_filename(real_directory, basename(path), nullptr) : g_strdup(path);
}

/* Unlike realpath, this also follows a dangling link. */
static char* resolve_links(const char* path)
{
  enum { MAX_LINK_COUNT = 40 };
  char* resolved = resolve_parent_directory(path);
  for (int link_count = 0; link_count < MAX_LINK_COUNT && !is_descriptor_link(resolved); link_count++) {
    g_autofree char* target = g_file_read_link(resolved, nullptr);
    if (target == nullptr)
      break;
    g_autofree char* directory = g_path_get_dirname(resolved);
    g_autofree char* next =
        g_path_is_absolute(target) ? g_strdup(target) : g_build_filename(directory, target, nullptr);
    g_free(resolved);
    resolved = resolve_parent_directory(next);
  }
  return resolved;
}

static bool is_stream(const char* path)
{
  struct stat status;
  g_autofree char* target = resolve_links(path);
  return is_descriptor_link(target) ||
         (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

bool output_files_is_same_file(const char* one, const char* other)
{
  if (one == nullptr || other == nullptr || is_stream(one))
    return false;
  struct stat first_status;
  struct stat second_status;
  if (stat(one, &first_status) == 0 && stat(other, &second_status) == 0)
    return first_status.st_dev == second_status.st_dev && first_status.st_ino == second_status.st_ino;
  g_autofree char* first = resolve_links(one);
  g_autofree char* second = resolve_links(other);
  return strcmp(first, second) == 0;
}

/* Returns the errno with which writing `path` would fail, or 0. */
static int probe_file_access(const char* path)
{
  if (g_file_test(path, G_FILE_TEST_IS_DIR))
    return EISDIR;
  /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): check_output is called only for a non-null path */
  if (access(path, W_OK) != 0 && (errno != ENOENT || is_stream(path)))
    return errno;
  if (is_stream(path))
    return 0;
  g_autofree char* target = resolve_links(path);
  g_autofree char* probe_path = g_strconcat(target, ".XXXXXX", nullptr);
  int descriptor = g_mkstemp(probe_path);
  if (descriptor < 0)
    return errno;
  close(descriptor);
  unlink(probe_path);
  return 0;
}

/* Like probe_file_access, for a file in the directory `path`, which may not exist yet. */
static int probe_directory_access(const char* path)
{
  g_autofree char* existing = g_strdup(path);
  while (access(existing, F_OK) != 0 && errno == ENOENT) {
    g_autofree char* missing = existing;
    existing = g_path_get_dirname(missing);
  }
  g_autofree char* inside = g_build_filename(existing, ".", nullptr);
  return access(inside, W_OK) == 0 ? 0 : errno;
}

bool output_files_has_content(const char* path)
{
  struct stat status;
  return !is_stream(path) && stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size != 0;
}

enum output_kind output_files_get_baseline_kind(const struct options* options)
{
  return output_files_is_same_file(options->write_suppressions, options->suppressions) ? OUTPUT_REFRESHED_BASELINE
                                                                                       : OUTPUT_BASELINE;
}

/* Returns why an output of this `kind` must not replace the file at `path`, or nullptr if it may. */
static const char* get_rejection_reason(const char* path, enum output_kind kind)
{
  if (kind == OUTPUT_REFRESHED_BASELINE || !output_files_has_content(path))
    return nullptr;
  switch (file_content_classify(path)) {
    case CONTENT_EMPTY:
    case CONTENT_REPORT:
      return nullptr;
    case CONTENT_BASELINE:
      return kind == OUTPUT_BASELINE ? nullptr : "it would overwrite a baseline";
    case CONTENT_EDITED_BASELINE:
      return kind == OUTPUT_BASELINE ? "it would overwrite a baseline with added comments or rules (to refresh that, "
                                       "give it as smpi/leaks/suppressions too)"
                                     : "it would overwrite a baseline";
    case CONTENT_UNREADABLE:
      return "it would overwrite an unreadable file";
    default:
      return "it would overwrite a file that is not an output of smpi-leaks";
  }
}

const struct option_row* output_files_find_option(const struct options* options, const char* path,
                                                  const struct option_row* excluded)
{
  for (const struct option_row* row = option_rows; row < option_rows + option_row_count; row++) {
    if (row != excluded && row->type >= OPTION_INPUT && output_files_is_same_file(path, options_get_path(options, row)))
      return row;
  }
  return nullptr;
}

static bool check_output(const struct options* options, const struct option_row* row, GError** error)
{
  const char* path = options_get_path(options, row);
  enum output_kind kind = path == options->write_suppressions ? output_files_get_baseline_kind(options) : OUTPUT_REPORT;
  const struct option_row* other = output_files_find_option(options, path, row);
  if (other != nullptr && kind != OUTPUT_REFRESHED_BASELINE) {
    g_set_error(error, USER_ERROR, 0, "option %s: output path %s is also used by option %s", row->cfg_name, path,
                other->cfg_name);
    return false;
  }
  int error_number = row->type == OPTION_OUTPUT ? probe_file_access(path) : probe_directory_access(path);
  const char* reason = error_number != 0 ? g_strerror(error_number) : get_rejection_reason(path, kind);
  if (reason != nullptr)
    g_set_error(error, USER_ERROR, 0, "option %s: cannot write %s: %s", row->cfg_name, path, reason);
  return reason == nullptr;
}

bool output_files_check_paths(const struct options* options, GError** error)
{
  for (const struct option_row* row = option_rows; row < option_rows + option_row_count; row++) {
    if (row->type >= OPTION_OUTPUT && options_get_path(options, row) != nullptr && !check_output(options, row, error))
      return false;
  }
  return true;
}

static bool has_old_report(const struct options* options, const struct option_row* row)
{
  const char* path = row->type == OPTION_OUTPUT ? options_get_path(options, row) : nullptr;
  return path != nullptr && path != options->write_suppressions && output_files_has_content(path);
}

bool output_files_has_old_report(const struct options* options)
{
  for (const struct option_row* row = option_rows; row < option_rows + option_row_count; row++) {
    if (has_old_report(options, row))
      return true;
  }
  return false;
}

void output_files_discard_reports(const struct options* options)
{
  for (const struct option_row* row = option_rows; row < option_rows + option_row_count; row++) {
    /* The file may have changed since output_files_check_paths. */
    if (!has_old_report(options, row) || file_content_classify(options_get_path(options, row)) != CONTENT_REPORT)
      continue;
    g_autofree char* target = resolve_links(options_get_path(options, row));
    /* A mount point, or another user's file in /tmp, can only be truncated. */
    if (unlink(target) != 0 && errno != ENOENT && truncate(target, 0) != 0)
      print_error("cannot discard the old report %s: %s", target, g_strerror(errno));
  }
}

/* `reason` is nullptr after success. */
static bool release_output(struct output_file* output, const char* reason, GError** error)
{
  bool has_failed = reason != nullptr;
  if (has_failed)
    g_set_error_literal(error, USER_ERROR, 0, reason);
  if (has_failed && output->temporary_path != nullptr)
    unlink(output->temporary_path);
  g_free(output->temporary_path);
  g_free(output->target_path);
  sigaction(SIGXFSZ, &output->saved_sigxfsz_action, nullptr);
  return !has_failed;
}

bool output_file_open(struct output_file* output, const char* path, GError** error)
{
  *output = (struct output_file){};
  /* RLIMIT_FSIZE must fail the write, not terminate the process. */
  sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, &output->saved_sigxfsz_action);
  if (is_stream(path)) {
    output->file = fopen(path, "ae");
  } else {
    output->target_path = resolve_links(path);
    output->temporary_path = g_strconcat(output->target_path, ".XXXXXX", nullptr);
    int descriptor = g_mkstemp_full(output->temporary_path, O_WRONLY | O_CLOEXEC, 0666);
    output->file = descriptor < 0 ? nullptr : fdopen(descriptor, "w");
  }
  return output->file != nullptr || release_output(output, g_strerror(errno), error);
}

bool output_file_close(struct output_file* output, enum output_kind kind, GError** error)
{
  bool has_failed = ferror(output->file) != 0;
  has_failed |= fclose(output->file) != 0;
  if (has_failed || output->temporary_path == nullptr)
    return release_output(output, has_failed ? g_strerror(errno) : nullptr, error);
  /* The program, or another process, may have written the target since output_files_check_paths. */
  const char* reason = get_rejection_reason(output->target_path, kind);
  if (reason == nullptr && rename(output->temporary_path, output->target_path) != 0)
    reason = g_strerror(errno);
  return release_output(output, reason, error);
}
