/* Extracts the module's settings from the --cfg arguments, because SimGrid would reject them. */
#ifndef SMPI_LEAKS_SUPPORT_SETTINGS_H
#define SMPI_LEAKS_SUPPORT_SETTINGS_H

#include "common/options/options.h"

/* If `argument` is a --cfg, appends the module's settings in it to `settings`, and one --cfg for each other setting to
 * `other_arguments`. Appends any other `argument` to `other_arguments`. The arrays receive copies. */
void settings_partition_argument(const char* argument, GPtrArray* settings, GPtrArray* other_arguments);

/* Parses SMPI_LEAKS_OPTIONS and then `settings` into `options`, and checks the files that they name. */
bool settings_check_options(const GPtrArray* settings, struct options* options, GError** error);

/* Returns `settings` as one string in the syntax of SMPI_LEAKS_OPTIONS. */
char* settings_join_quoted(const GPtrArray* settings);

/* Parses `defaults`, which may be nullptr, then SMPI_LEAKS_OPTIONS, and then `settings` into `options`. */
bool settings_parse_options(const char* defaults, const GPtrArray* settings, struct options* options, GError** error);

#endif
