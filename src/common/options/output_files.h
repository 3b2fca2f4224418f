/* The files that options name as outputs. An output replaces only an empty file or an earlier output. */
#ifndef SMPI_LEAKS_OPTIONS_OUTPUT_FILES_H
#define SMPI_LEAKS_OPTIONS_OUTPUT_FILES_H

#include "common/options/options.h"

#include <signal.h>
#include <stdio.h>

enum output_kind : unsigned char {
  OUTPUT_REPORT,             /* replaces a report */
  OUTPUT_BASELINE,           /* replaces a report, or a baseline that is not edited */
  OUTPUT_REFRESHED_BASELINE, /* replaces the file of `suppressions`; the writer must keep the user's lines */
};

/* The kind of the output of `write_suppressions`. */
enum output_kind output_files_get_baseline_kind(const struct options* options);

/* Checks, changing no file, that each output can be written, may replace what is at its path, and is not the file of
 * another option. */
bool output_files_check_paths(const struct options* options, GError** error);

/* The first option other than `excluded` whose file is `path`, or nullptr. */
const struct option_row* output_files_find_option(const struct options* options, const char* path,
                                                  const struct option_row* excluded);

/* Whether a non-empty file exists at the path of the JSON, SARIF or HTML report. */
bool output_files_has_old_report(const struct options* options);

/* Deletes those files, so that they are not mistaken for the reports of a run that terminates without any. Keeps
 * symbolic links to them, and a baseline. */
void output_files_discard_reports(const struct options* options);

/* A regular file is replaced atomically; a pipe or a device is written directly. */
struct output_file {
  FILE* file;
  char* temporary_path; /* nullptr for a pipe or a device */
  char* target_path;
  struct sigaction saved_sigxfsz_action;
};

bool output_file_open(struct output_file* output, const char* path, GError** error);
/* Fails without changing a file if an output of this `kind` may not replace the current file at the path. */
bool output_file_close(struct output_file* output, enum output_kind kind, GError** error);

/* Whether `path` is a non-empty regular file, and not the name of a descriptor. */
bool output_files_has_content(const char* path);

bool output_files_is_same_file(const char* one, const char* other);

#endif
