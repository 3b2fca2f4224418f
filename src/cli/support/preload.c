#include "cli/support/preload.h"

#include "cli/support/compiler_runtimes.h"
#include "cli/support/installation.h"
#include "cli/support/settings.h"
#include "common/errors.h"
#include "common/options/environment.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static void append_entry(GString* list, const char* entry)
{
  g_string_append_printf(list, "%s%s", list->len == 0 ? "" : ":", entry);
}

static void add_library(struct preload* preload, const char* path)
{
  if (access(path, R_OK) != 0)
    fatal_error("cannot find the %s %s: %s", preload->entries->len == 0 ? "module" : "library", path,
                g_strerror(errno));
  /* The dynamic loader cannot quote its separators, so such a path is passed as an inherited descriptor. */
  g_autofree char* entry = strpbrk(path, PRELOAD_SEPARATORS) == nullptr
                               ? g_strdup(path)
                               : g_strdup_printf("/proc/self/fd/%d", open(path, O_RDONLY));
  append_entry(preload->entries, entry);
}

void preload_init(struct preload* preload)
{
  preload->entries = g_string_new(nullptr);
  g_autofree char* module_path = installation_get_module_path();
  add_library(preload, module_path);
}

void preload_destroy(struct preload* preload)
{
  g_string_free(g_steal_pointer(&preload->entries), TRUE);
}

void preload_add_runtimes(struct preload* preload, const char* program, char** environment)
{
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  compiler_runtimes_find_newer(program, environment, paths);
  for (guint i = 0; i < paths->len; i++)
    add_library(preload, paths->pdata[i]);
}

static bool is_sanitizer(const char* entry)
{
  return g_regex_match_simple("^lib([alt]san\\.so|clang_rt\\.[alt]san)", basename(entry), G_REGEX_RAW, 0);
}

/* Appends to `list` either the sanitizers or the other entries of `user_list`, which may be nullptr. */
static void append_user_entries(GString* list, const char* user_list, bool selects_sanitizers)
{
  g_auto(GStrv) entries = g_strsplit_set(user_list != nullptr ? user_list : "", PRELOAD_SEPARATORS, -1);
  for (char** entry = entries; *entry != nullptr; entry++) {
    if (**entry != '\0' && is_sanitizer(*entry) == selects_sanitizers)
      append_entry(list, *entry);
  }
}

/* Sanitizers come first, because AddressSanitizer aborts a process in which it is not the first library. */
static char* merge_entries(const struct preload* preload, const char* user_list)
{
  GString* list = g_string_new(nullptr);
  append_user_entries(list, user_list, true);
  append_entry(list, preload->entries->str);
  append_user_entries(list, user_list, false);
  return g_string_free(list, FALSE);
}

char** preload_apply_to_environment(const struct preload* preload, char** environment, const GPtrArray* settings)
{
  g_autofree char* list = merge_entries(preload, g_environ_getenv(environment, "LD_PRELOAD"));
  g_autofree char* joined_settings = settings_join_quoted(settings);
  environment = g_environ_unsetenv(environment, "SMPI_PRETEND_CC"); /* with it, smpimain runs nothing and returns 0 */
  environment = g_environ_setenv(environment, "LD_PRELOAD", list, TRUE);
  environment = g_environ_setenv(environment, ENVIRONMENT_PRELOADED, preload->entries->str, TRUE);
  return g_environ_setenv(environment, ENVIRONMENT_SETTINGS, joined_settings, TRUE);
}

void preload_apply_to_wrapper(const struct preload* preload, char** argv)
{
  static const char prefix[] = "LD_PRELOAD=";
  for (; argv != nullptr && *argv != nullptr && !g_str_has_suffix(*argv, "/smpimain"); argv++) {
    if (g_str_has_prefix(*argv, prefix)) {
      g_autofree char* list = merge_entries(preload, *argv + strlen(prefix));
      *argv = g_strconcat(prefix, list, nullptr);
    }
  }
}

char** preload_remove_sanitizers(char** environment)
{
  const char* user_list = g_environ_getenv(environment, "LD_PRELOAD");
  if (user_list == nullptr)
    return environment;
  g_autoptr(GString) list = g_string_new(nullptr);
  append_user_entries(list, user_list, false);
  return g_environ_setenv(environment, "LD_PRELOAD", list->str, TRUE);
}
