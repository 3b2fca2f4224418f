/* The state that all report formats share. A report is written in two layers. The format_* and summary_* functions turn
 * a result into plain text, with paths and ranks presented as this state specifies. Each writer then escapes that text
 * and arranges it as text, JSON, SARIF or HTML. The process has one instance. */
#ifndef SMPI_LEAKS_FORMATS_FORMAT_STATE_H
#define SMPI_LEAKS_FORMATS_FORMAT_STATE_H

#include <glib.h>

struct format_state {
  char* working_directory;                 /* ends with a slash */
  bool is_reproducible;                    /* omit addresses, times and directories, as under --log=no_loc */
  const GArray* instances;                 /* struct instance, or nullptr; not owned */
  void (*print_message)(const char* text); /* the output of the text report */
  GHashTable* source_files;                /* the files that source_lines.c has read, by interned path; or nullptr */
  bool has_write_failure;                  /* an output file could not be written */
};

extern struct format_state format_state;

/* Required before any report is written. Paths are shown relative to `directory`. It may be called again. */
void format_init(const char* directory, bool is_reproducible);

/* Frees everything, and resets the state. */
void format_destroy(void);

/* If `instances` has several elements, a rank is shown as its instance's name and its rank in that instance. */
void format_set_instances(const GArray* instances);

#endif
