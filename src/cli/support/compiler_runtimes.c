#include "cli/support/compiler_runtimes.h"

#include "cli/support/program_info.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/auxv.h>

static const char* const runtime_names[] = {"libgcc_s.so.1", "libstdc++.so.6"};

/* Returns the dynamic loader's list of the libraries of `object`, as ldd prints it; "" if the loader fails. */
static char* list_libraries(const char* object, char** environment)
{
  Dl_info loader = {};
  dladdr((void*)getauxval(AT_BASE), &loader);
  g_auto(GStrv) tracing_environment = g_environ_unsetenv(g_strdupv(environment), "LD_PRELOAD");
  tracing_environment = g_environ_setenv(tracing_environment, "LD_TRACE_LOADED_OBJECTS", "1", TRUE);
  g_autofree char* path = g_canonicalize_filename(object, nullptr);
  char* command[] = {(char*)loader.dli_fname, path, nullptr};
  char* output = nullptr;
  g_spawn_sync(nullptr, command, tracing_environment, G_SPAWN_STDERR_TO_DEV_NULL, nullptr, nullptr, &output, nullptr,
               nullptr, nullptr);
  return output != nullptr ? output : g_strdup("");
}

/* Returns the path that `list` gives for the library `name`, or nullptr. */
static char* find_library(const char* list, const char* name)
{
  g_autofree char* pattern = g_strconcat("^\t\\Q", name, "\\E => (.*) \\(0x", nullptr);
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, nullptr);
  g_autoptr(GMatchInfo) match = nullptr;
  return g_regex_match(regex, list, 0, &match) ? g_match_info_fetch(match, 1) : nullptr;
}

/* Returns a copy of `environment` without the directory that smpirun has put first in LD_LIBRARY_PATH. */
static char** remove_simgrid_directory(char** environment)
{
  const char* search_path = g_environ_getenv(environment, "LD_LIBRARY_PATH");
  g_auto(GStrv) directories = g_strsplit(search_path != nullptr ? search_path : "", ":", -1);
  g_autoptr(GString) remaining = g_string_new(nullptr);
  for (char** directory = directories; *directory != nullptr; directory++) {
    if (strcmp(*directory, SIMGRID_LIBRARY_DIR) != 0)
      g_string_append_printf(remaining, "%s%s", remaining->len == 0 ? "" : ":", *directory);
  }
  return g_environ_setenv(g_strdupv(environment), "LD_LIBRARY_PATH", remaining->str, TRUE);
}

static size_t count_symbol_versions(const char* library)
{
  struct program_info info;
  return program_info_read_file(library, &info) ? info.version_count : 0;
}

void compiler_runtimes_find_newer(const char* program, char** environment, GPtrArray* paths)
{
  struct program_info info;
  if (program_info_read_file(program, &info) && !info.needs_other_libraries)
    return;
  g_auto(GStrv) program_environment = remove_simgrid_directory(environment);
  g_autofree char* program_list = list_libraries(program, program_environment);
  g_autofree char* simgrid_list = list_libraries(SIMGRID_LIBRARY_DIR "/libsimgrid.so", environment);
  for (size_t i = 0; i < G_N_ELEMENTS(runtime_names); i++) {
    g_autofree char* program_runtime = find_library(program_list, runtime_names[i]);
    g_autofree char* simgrid_runtime = find_library(simgrid_list, runtime_names[i]);
    /* A later release of these libraries keeps every symbol version of the earlier ones. */
    if (program_runtime != nullptr && simgrid_runtime != nullptr &&
        count_symbol_versions(program_runtime) > count_symbol_versions(simgrid_runtime))
      g_ptr_array_add(paths, g_steal_pointer(&program_runtime));
  }
}
