#include "runtime/lifecycle/configuration.h"

#include "common/errors.h"
#include "common/options/environment.h"
#include "common/options/output_files.h"
#include "report/suppressions/rules.h"
#include "runtime/simgrid/log.h"
#include "runtime/simgrid/sim_settings.h"
#include "runtime/state/run_state.h"

#include <string.h>
#include <unistd.h>

/* The link command of a program defines these markers. They are visible only if that program has loaded the module. */
[[gnu::weak, gnu::visibility("default")]] extern const char smpi_leaks_unchecked, smpi_leaks_checked;

/* Whether the program links the module only for its conformance layer, and the user has asked for no report. */
static bool is_run_unchecked(void)
{
  return &smpi_leaks_unchecked != nullptr && &smpi_leaks_checked == nullptr && sim_settings.list_leaks < 0 &&
         g_getenv(OPTIONS_VARIABLE) == nullptr;
}

static void read_options(struct options* options)
{
  g_autoptr(GError) error = nullptr;
  options_init(options);
  options->heap = sim_settings.displays_allocations ? HEAP_SCOPE_ALL : HEAP_SCOPE_NONE;
  bool is_valid = options_parse(options, g_getenv(ENVIRONMENT_LAUNCHER_DEFAULTS), &error) &&
                  options_parse_environment(options, &error);
  if (sim_settings.list_leaks >= 0)
    options->list_leaks = sim_settings.list_leaks;
  is_valid = is_valid && options_parse(options, g_getenv(ENVIRONMENT_SETTINGS), &error) &&
             output_files_check_paths(options, &error);
  if (is_valid)
    this_run.rules =
        options->suppressions == nullptr ? g_ptr_array_new() : rules_read_file(options->suppressions, &error);
  if (error != nullptr)
    fatal_error("%s", error->message);
}

/* Programs that the simulation starts must not inherit the module. */
static void clean_environment(void)
{
  const char* preloaded = g_getenv("LD_PRELOAD");
  g_auto(GStrv) entries = g_strsplit_set(preloaded != nullptr ? preloaded : "", PRELOAD_SEPARATORS, -1);
  const char* added = g_getenv(ENVIRONMENT_PRELOADED);
  g_auto(GStrv) added_entries = g_strsplit(added != nullptr ? added : "", ":", -1);
  g_autoptr(GString) remaining = g_string_new(nullptr);
  for (char** entry = entries; *entry != nullptr; entry++) {
    if (!g_strv_contains((const char* const*)added_entries, *entry))
      g_string_append_printf(remaining, "%s%s", remaining->len == 0 ? "" : ":", *entry);
  }
  if (remaining->len != 0)
    g_setenv("LD_PRELOAD", remaining->str, TRUE);
  else
    g_unsetenv("LD_PRELOAD");
  g_unsetenv(ENVIRONMENT_PRELOADED);
  g_unsetenv(ENVIRONMENT_SETTINGS);
  g_unsetenv(ENVIRONMENT_LOAD_MARKER);
}

static void log_configuration(void)
{
  static const char* const privatization_names[] = {
      [PRIVATIZATION_NONE] = "none", [PRIVATIZATION_MMAP] = "mmap", [PRIVATIZATION_DLOPEN] = "dlopen"};
  log_print_debug("version %s, privatization %s, computation %s, %u suppression rules", SMPI_LEAKS_VERSION,
                  privatization_names[sim_settings.privatization],
                  sim_settings.simulates_computation ? "timed" : "not timed", this_run.rules->len);
  g_autoptr(GPtrArray) settings = g_ptr_array_new_with_free_func(g_free);
  options_list_check_settings(&this_run.options, settings);
  for (guint i = 0; i < settings->len; i++)
    log_print_debug("option %s", (const char*)settings->pdata[i]);
}

void configuration_load(void)
{
  if (g_getenv(ENVIRONMENT_LOAD_MARKER) != nullptr)
    unlink(g_getenv(ENVIRONMENT_LOAD_MARKER));
  read_options(&this_run.options);
  this_run.is_unchecked = is_run_unchecked();
  output_files_discard_reports(&this_run.options);
  if (g_getenv(ENVIRONMENT_SETTINGS) != nullptr)
    clean_environment();
  else
    log_apply_settings();
  if (log_is_debug_enabled())
    log_configuration();
}
