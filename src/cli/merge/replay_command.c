#include "cli/merge/replay_command.h"

#include "cli/support/settings.h"
#include "report/formats/format.h"

#include <string.h>

#define VIRTUAL_CLOCK_SETTING "virtual-clock:yes"

/* Under smpirun the module may be linked into the program, and then accepts no --cfg. */
static bool is_smpirun_launch(const struct run_result* run)
{
  return g_str_has_suffix(run->launch.argv->pdata[0], "smpirun");
}

/* Omits the module's settings, so that a replay does not overwrite reports. */
static void append_launch_command(GString* command, const struct run_result* run)
{
  const GPtrArray* argv = run->launch.argv;
  g_autoptr(GPtrArray) module_settings = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
  bool is_after_double_dash = false;
  for (guint i = 0; i < argv->len; i++) {
    is_after_double_dash |= strcmp(argv->pdata[i], "--") == 0;
    if (is_after_double_dash)
      g_ptr_array_add(arguments, g_strdup(argv->pdata[i]));
    else
      settings_partition_argument(argv->pdata[i], module_settings, arguments);
  }
  if (run->schedule != 0 && !is_smpirun_launch(run))
    g_ptr_array_insert(arguments, 1, g_strdup_printf("--cfg=smpi/leaks/schedule:%d", run->schedule));
  if (!is_smpirun_launch(run) &&
      g_ptr_array_find_with_equal_func(run->launch.settings, VIRTUAL_CLOCK_SETTING, g_str_equal, nullptr))
    g_ptr_array_insert(arguments, 1, g_strdup("--cfg=smpi/leaks/" VIRTUAL_CLOCK_SETTING));
  for (guint i = 0; i < arguments->len; i++)
    append_shell_argument(command, arguments->pdata[i]);
}

static void append_settings(GString* command, const struct run_result* run)
{
  constexpr guint LAUNCHER_LIST_LIMIT = 20;
  g_autoptr(GString) settings = g_string_new(nullptr);
  for (guint i = 0; i < run->launch.settings->len; i++) {
    const char* setting = run->launch.settings->pdata[i];
    if (is_smpirun_launch(run) ||
        !(g_str_has_prefix(setting, "schedule:") || g_str_equal(setting, VIRTUAL_CLOCK_SETTING)))
      append_shell_argument(settings, setting);
  }
  if (run->base.findings->len > LAUNCHER_LIST_LIMIT || is_smpirun_launch(run))
    g_string_append_printf(settings, "%slist-leaks:%u", settings->len == 0 ? "" : " ", run->base.findings->len);
  g_autofree char* quoted = g_shell_quote(settings->str);
  if (settings->len != 0)
    g_string_append_printf(command, " " OPTIONS_VARIABLE "=%s", quoted);
}

char* format_replay_command(const struct run_result* run)
{
  bool has_launch_command = run->launch.argv->len != 0 && run->launch.directory != nullptr;
  GString* command = g_string_new(has_launch_command ? "cd" : "smpi-leaks --merge");
  append_shell_argument(command, has_launch_command ? run->launch.directory : run->file);
  if (has_launch_command) {
    g_string_append(command, " &&");
    append_settings(command, run);
    append_launch_command(command, run);
  }
  return g_string_free(command, FALSE);
}
