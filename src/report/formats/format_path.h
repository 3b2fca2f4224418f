/* Formats file paths. The caller does not free the results. */
#ifndef SMPI_LEAKS_FORMATS_FORMAT_PATH_H
#define SMPI_LEAKS_FORMATS_FORMAT_PATH_H

/* Returns the suffix of `path` below the working directory, or `path` if it is not below it. */
const char* format_relative_path(const char* path);

/* Returns `path` as the text and HTML reports show it: relative, unless it shares only the root with the working
 * directory. A reproducible report has only the base name. */
const char* format_path(const char* path);

#endif
