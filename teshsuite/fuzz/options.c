/* The input is parsed as the value of SMPI_LEAKS_OPTIONS, and as that of a --cfg. No file is accessed. */
#include "cli/support/settings.h"
#include "common/errors.h"
#include "target.h"

#include <string.h>

static void check_values(const struct options* options)
{
  for (const struct option_row* row = option_rows; row < option_rows + option_row_count; row++) {
    if (row->type == OPTION_NUMBER) {
      int number = *(const int*)((const char*)options + row->offset);
      REQUIRE(number >= MAX(row->min, 0) && number <= row->max);
    } else if (row->type >= OPTION_INPUT) {
      REQUIRE(options_get_path(options, row) == nullptr || g_path_is_absolute(options_get_path(options, row)));
    }
  }
}

static void check_parser(const char* text)
{
  struct options options;
  options_init(&options);
  g_autoptr(GError) error = nullptr;
  bool is_valid = options_parse(&options, text, &error);
  REQUIRE(is_valid == (error == nullptr));
  check_values(&options);
  options_clear(&options);
  if (!is_valid) {
    g_autofree char* escaped = escape_unprintable(error->message);
    REQUIRE(*escaped != '\0' && g_utf8_validate(escaped, -1, nullptr) && strpbrk(escaped, "\r\n\x1b") == nullptr);
  }
}

static size_t count_non_separators(const char* text)
{
  size_t count = 0;
  for (; *text != '\0'; text++)
    count += strchr(" \t\n,", *text) == nullptr;
  return count;
}

static void check_partition(const char* text)
{
  g_autofree char* argument = g_strconcat("--cfg=", text, nullptr);
  g_autoptr(GPtrArray) module_settings = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) simgrid_arguments = g_ptr_array_new_with_free_func(g_free);
  settings_partition_argument(argument, module_settings, simgrid_arguments);
  size_t character_count = 0;
  for (guint i = 0; i < simgrid_arguments->len; i++) {
    const char* setting = (const char*)simgrid_arguments->pdata[i] + strlen("--cfg=");
    REQUIRE(g_str_has_prefix(simgrid_arguments->pdata[i], "--cfg=") && !options_is_module_setting(setting));
    character_count += count_non_separators(setting);
  }

  /* The module must receive each setting exactly as the command validated it. */
  g_autofree char* joined = settings_join_quoted(module_settings);
  g_auto(GStrv) argv = nullptr;
  REQUIRE(module_settings->len == 0 ||
          (g_shell_parse_argv(joined, nullptr, &argv, nullptr) && g_strv_length(argv) == module_settings->len));
  for (guint i = 0; i < module_settings->len; i++) {
    REQUIRE(options_is_module_setting(module_settings->pdata[i]) && strcmp(argv[i], module_settings->pdata[i]) == 0);
    character_count += count_non_separators(module_settings->pdata[i]);
  }
  REQUIRE(character_count == count_non_separators(text));
  check_parser(joined);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size)
{
  g_autofree char* text = g_strndup((const char*)data, size);
  check_parser(text);
  check_partition(text);
  return 0;
}
