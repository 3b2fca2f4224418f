/* The option table and its parser. */
#ifndef SMPI_LEAKS_OPTIONS_OPTIONS_H
#define SMPI_LEAKS_OPTIONS_OPTIONS_H

#include "common/errors.h"

#include <glib.h>
#include <stddef.h>

#define OPTIONS_VARIABLE "SMPI_LEAKS_OPTIONS"

/* The defaults of the smpi-leaks command that differ from those of the table. */
#define OPTIONS_COMMAND_DEFAULTS "list-leaks:20 exit-code:23"

enum option_type {
  OPTION_NUMBER,
  OPTION_SWITCH,
  OPTION_HEAP_SCOPE,
  OPTION_IO_MODE,
  OPTION_INPUT,
  OPTION_OUTPUT,
  OPTION_DIRECTORY
};

/* The unfreed heap blocks that are findings. */
enum heap_scope { HEAP_SCOPE_NONE, HEAP_SCOPE_LOST, HEAP_SCOPE_ALL };

enum io_mode { IO_MODE_UNSET, IO_MODE_REAL, IO_MODE_SIMULATED };

struct option_row {
  const char* name;
  const char* cfg_name;
  enum option_type type;
  int min;
  int max;
  const char* default_value;
  const char* help;
  size_t offset;
};

typedef int option_NUMBER;
typedef bool option_SWITCH;
typedef enum heap_scope option_HEAP_SCOPE;
typedef enum io_mode option_IO_MODE;
/* A path is absolute, since the program may change its directory. It is nullptr if the option is not set. */
typedef char* option_INPUT;
typedef char* option_OUTPUT;
typedef char* option_DIRECTORY;

struct options {
#define OPTION(field, name, cfg_name, type, ...) option_##type field;
#include "common/options/options.def"
#undef OPTION
};

extern const struct option_row option_rows[];
extern const size_t option_row_count;

void options_init(struct options* options);
void options_clear(struct options* options);

/* Whether `setting`, a NAME:VALUE of --cfg, belongs to the module rather than to SimGrid. */
bool options_is_module_setting(const char* setting);

/* Applies `setting`, a NAME:VALUE with the short or the full name. */
bool options_set(struct options* options, const char* setting, GError** error);

/* Applies `settings`, which are separated by whitespace and may have shell quoting. nullptr is an empty list. */
bool options_parse(struct options* options, const char* settings, GError** error);

/* Applies SMPI_LEAKS_OPTIONS. */
bool options_parse_environment(struct options* options, GError** error);

/* Returns the value of `row`, whose type is INPUT, OUTPUT or DIRECTORY. */
const char* options_get_path(const struct options* options, const struct option_row* row);

/* Appends NAME:VALUE to `settings` for each option that affects the findings and differs from its default. */
void options_list_check_settings(const struct options* options, GPtrArray* settings);

/* Returns the placeholder for the value in a synopsis: such as N, yes|no or FILE. */
const char* options_get_placeholder(const struct option_row* row);

#endif
