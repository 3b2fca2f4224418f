/* Distinguishes the outputs of any release of smpi-leaks from the user's files, by content alone. Tolerates what an
 * editor or a formatter changes: a byte-order mark, line endings, indentation and the order of JSON keys. */
#ifndef SMPI_LEAKS_OPTIONS_FILE_CONTENT_H
#define SMPI_LEAKS_OPTIONS_FILE_CONTENT_H

#include <glib.h>

/* The first line of a baseline. Baselines of earlier releases are recognized by it, so it must not change. */
#define BASELINE_HEADER "# Known findings, written by smpi-leaks. Each rule covers at most max= items on a rank."

enum file_content : unsigned char {
  CONTENT_EMPTY,
  CONTENT_REPORT,          /* JSON, SARIF or HTML */
  CONTENT_BASELINE,        /* the header, and generated rules only */
  CONTENT_EDITED_BASELINE, /* the header, and comments or rules that the user added */
  CONTENT_UNREADABLE,
  CONTENT_OTHER,
};

/* `path` is a regular file. */
enum file_content file_content_classify(const char* path);

/* Returns the lines of the suppression file `path` that smpi-leaks did not generate, as comments. The result is empty
 * if the file is unreadable. */
char* file_content_comment_user_lines(const char* path);

#endif
