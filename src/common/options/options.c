#include "common/options/options.h"

#include <limits.h>
#include <string.h>

const struct option_row option_rows[] = {
#define OPTION(field, name, cfg_name, type, min, max, default_value, help)                                             \
  {name, cfg_name, OPTION_##type, min, max, default_value, help, offsetof(struct options, field)},
#include "common/options/options.def"
#undef OPTION
};
const size_t option_row_count = G_N_ELEMENTS(option_rows);

static bool parse_number(const struct option_row* row, const char* value, int* number, GError** error)
{
  gint64 parsed = 0;
  if (!g_ascii_string_to_signed(value, 10, row->min, row->max, &parsed, nullptr)) {
    g_set_error(error, USER_ERROR, 0, "option %s: '%s' is not an integer from %d to %d", row->cfg_name, value,
                MAX(row->min, 0), row->max);
    return false;
  }
  *number = (int)MAX(parsed, 0); /* SimGrid uses -1 for "not set" */
  return true;
}

static bool parse_switch(const struct option_row* row, const char* value, bool* is_enabled, GError** error)
{
  static const char* const spellings[] = {"no", "yes", "off", "on", "false", "true", "0", "1"};
  for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
    if (g_ascii_strcasecmp(value, spellings[i]) == 0) {
      *is_enabled = i % 2 == 1;
      return true;
    }
  }
  g_set_error(error, USER_ERROR, 0, "option %s: '%s' is neither yes nor no", row->cfg_name, value);
  return false;
}

static const char* const heap_scope_names[] = {
    [HEAP_SCOPE_NONE] = "no", [HEAP_SCOPE_LOST] = "yes", [HEAP_SCOPE_ALL] = "all"};

static bool parse_heap_scope(const struct option_row* row, const char* value, enum heap_scope* scope, GError** error)
{
  bool is_enabled = false;
  if (g_ascii_strcasecmp(value, heap_scope_names[HEAP_SCOPE_ALL]) == 0) {
    *scope = HEAP_SCOPE_ALL;
  } else if (parse_switch(row, value, &is_enabled, nullptr)) {
    *scope = is_enabled ? HEAP_SCOPE_LOST : HEAP_SCOPE_NONE;
  } else {
    g_set_error(error, USER_ERROR, 0, "option %s: '%s' is none of yes, no and all", row->cfg_name, value);
    return false;
  }
  return true;
}

static const char* const io_mode_names[] = {
    [IO_MODE_UNSET] = "", [IO_MODE_REAL] = "real", [IO_MODE_SIMULATED] = "simulated"};

static bool parse_io_mode(const struct option_row* row, const char* value, enum io_mode* mode, GError** error)
{
  for (size_t i = 0; i < G_N_ELEMENTS(io_mode_names); i++) {
    if (strcmp(value, io_mode_names[i]) == 0) {
      *mode = (enum io_mode)i;
      return true;
    }
  }
  g_set_error(error, USER_ERROR, 0, "option %s: '%s' is neither real nor simulated", row->cfg_name, value);
  return false;
}

static char* make_absolute_path(const char* path)
{
  if (g_path_is_absolute(path))
    return g_strdup(path);
  g_autofree char* directory = g_get_current_dir();
  return g_build_filename(directory, path, nullptr);
}

static bool assign_value(struct options* options, const struct option_row* row, const char* value, GError** error)
{
  void* field = (char*)options + row->offset;
  if (row->type == OPTION_NUMBER)
    return parse_number(row, value, field, error);
  if (row->type == OPTION_SWITCH)
    return parse_switch(row, value, field, error);
  if (row->type == OPTION_HEAP_SCOPE)
    return parse_heap_scope(row, value, field, error);
  if (row->type == OPTION_IO_MODE)
    return parse_io_mode(row, value, field, error);
  char** path = field;
  g_free(*path);
  *path = *value == '\0' ? nullptr : make_absolute_path(value);
  return true;
}

void options_init(struct options* options)
{
  *options = (struct options){};
  options_clear(options);
}

void options_clear(struct options* options)
{
  for (size_t i = 0; i < option_row_count; i++)
    assign_value(options, &option_rows[i], option_rows[i].default_value, nullptr);
}

bool options_is_module_setting(const char* setting)
{
  return g_str_has_prefix(setting, "smpi/leaks") || g_str_has_prefix(setting, "smpi/list-leaks");
}

static void set_unknown_option_error(const char* name, GError** error)
{
  g_autoptr(GString) known_names = g_string_new(nullptr);
  for (size_t i = 0; i < option_row_count; i++)
    g_string_append_printf(known_names, "%s%s", i == 0 ? "" : ", ", option_rows[i].name);
  g_set_error(error, USER_ERROR, 0, "unknown option '%s' (known: %s)", name, known_names->str);
}

bool options_set(struct options* options, const char* setting, GError** error)
{
  size_t name_length = strcspn(setting, ":=");
  g_autofree char* name = g_strndup(setting, name_length);
  for (size_t i = 0; i < option_row_count; i++) {
    const struct option_row* row = &option_rows[i];
    if (strcmp(name, row->name) != 0 && strcmp(name, row->cfg_name) != 0)
      continue;
    if (setting[name_length] == ':' && setting[name_length + 1] != '\0')
      return assign_value(options, row, setting + name_length + 1, error);
    g_set_error(error, USER_ERROR, 0, "option %s needs a value after a colon, as in %s:%s", row->cfg_name, name,
                options_get_placeholder(row));
    return false;
  }
  set_unknown_option_error(name, error);
  return false;
}

bool options_parse(struct options* options, const char* settings, GError** error)
{
  if (settings == nullptr || settings[strspn(settings, " \t\r\n")] == '\0')
    return true;
  g_auto(GStrv) argv = nullptr;
  if (!g_shell_parse_argv(settings, nullptr, &argv, error))
    return false;
  for (char** argument = argv; *argument != nullptr; argument++) {
    if (!options_set(options, g_strstrip(*argument), error))
      return false;
  }
  return true;
}

bool options_parse_environment(struct options* options, GError** error)
{
  if (options_parse(options, g_getenv(OPTIONS_VARIABLE), error))
    return true;
  g_prefix_error(error, OPTIONS_VARIABLE ": ");
  return false;
}

const char* options_get_path(const struct options* options, const struct option_row* row)
{
  const void* field = (const char*)options + row->offset;
  return *(char* const*)field;
}

/* Returns nullptr for a path that is not set. */
static char* format_option_value(const struct options* options, const struct option_row* row)
{
  const void* field = (const char*)options + row->offset;
  if (row->type == OPTION_NUMBER)
    return g_strdup_printf("%d", *(const int*)field);
  if (row->type == OPTION_SWITCH)
    return g_strdup(*(const bool*)field ? "yes" : "no");
  if (row->type == OPTION_HEAP_SCOPE)
    return g_strdup(heap_scope_names[*(const enum heap_scope*)field]);
  if (row->type == OPTION_IO_MODE)
    return g_strdup(io_mode_names[*(const enum io_mode*)field]);
  return g_strdup(options_get_path(options, row));
}

void options_list_check_settings(const struct options* options, GPtrArray* settings)
{
  for (const struct option_row* row = option_rows; row < option_rows + option_row_count; row++) {
    bool is_for_reports = row->type >= OPTION_OUTPUT || row->offset == offsetof(struct options, list_leaks) ||
                          row->offset == offsetof(struct options, exit_code);
    g_autofree char* value = format_option_value(options, row);
    if (!is_for_reports && value != nullptr && strcmp(value, row->default_value) != 0)
      g_ptr_array_add(settings, g_strconcat(row->name, ":", value, nullptr));
  }
}

const char* options_get_placeholder(const struct option_row* row)
{
  static const char* const placeholders[] = {[OPTION_NUMBER] = "N",
                                             [OPTION_SWITCH] = "yes|no",
                                             [OPTION_HEAP_SCOPE] = "yes|no|all",
                                             [OPTION_IO_MODE] = "real|simulated",
                                             [OPTION_INPUT] = "FILE",
                                             [OPTION_OUTPUT] = "FILE",
                                             [OPTION_DIRECTORY] = "DIR"};
  return placeholders[row->type];
}
