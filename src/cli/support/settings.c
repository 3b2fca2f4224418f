#include "cli/support/settings.h"

#include "common/options/output_files.h"
#include "report/suppressions/rules.h"

#include <string.h>

static const char separators[] = " \t\n,";

/* Returns the length of the first setting in `text`. SimGrid accepts several in one argument. A token without a colon
 * cannot start a setting, so a path may contain spaces. */
static size_t get_setting_length(const char* text)
{
  size_t length = strcspn(text, separators);
  for (const char* token = text + length; *(token += strspn(token, separators)) != '\0';) {
    size_t token_length = strcspn(token, separators);
    if (memchr(token, ':', token_length) != nullptr)
      break;
    token += token_length;
    length = (size_t)(token - text);
  }
  return length;
}

void settings_partition_argument(const char* argument, GPtrArray* settings, GPtrArray* other_arguments)
{
  if (!g_str_has_prefix(argument, "--cfg=")) {
    g_ptr_array_add(other_arguments, g_strdup(argument));
    return;
  }
  for (const char* remainder = argument + strlen("--cfg="); *(remainder += strspn(remainder, separators)) != '\0';) {
    g_autofree char* setting = g_strndup(remainder, get_setting_length(remainder));
    remainder += strlen(setting);
    if (options_is_module_setting(setting))
      g_ptr_array_add(settings, g_strdup(setting));
    else
      g_ptr_array_add(other_arguments, g_strconcat("--cfg=", setting, nullptr));
  }
}

bool settings_parse_options(const char* defaults, const GPtrArray* settings, struct options* options, GError** error)
{
  options_init(options);
  bool is_valid = options_parse(options, defaults, error) && options_parse_environment(options, error);
  for (guint i = 0; is_valid && i < settings->len; i++)
    is_valid = options_set(options, settings->pdata[i], error);
  return is_valid;
}

bool settings_check_options(const GPtrArray* settings, struct options* options, GError** error)
{
  bool is_valid = settings_parse_options(nullptr, settings, options, error) && output_files_check_paths(options, error);
  /* A pipe can be read only once, so only the module reads it. */
  if (is_valid && options->suppressions != nullptr &&
      (g_file_test(options->suppressions, G_FILE_TEST_IS_REGULAR) ||
       !g_file_test(options->suppressions, G_FILE_TEST_EXISTS))) {
    g_autoptr(GPtrArray) rules = rules_read_file(options->suppressions, error);
    is_valid = rules != nullptr;
  }
  return is_valid;
}

char* settings_join_quoted(const GPtrArray* settings)
{
  GString* joined = g_string_new(nullptr);
  for (guint i = 0; i < settings->len; i++) {
    g_autofree char* quoted = g_shell_quote(settings->pdata[i]);
    g_string_append_printf(joined, "%s ", quoted);
  }
  return g_string_free(joined, FALSE);
}
