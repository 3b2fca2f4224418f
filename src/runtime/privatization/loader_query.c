#include "runtime/privatization/loader_query.h"

#include "common/options/environment.h"
#include "common/options/output_files.h"
#include "runtime/loader/image.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The loader searches for a preloaded name as it does for a dlopen in the main file. */
static char** create_environment(const char* plugin_name, const char* inherited_rpath, char** initial_environment)
{
  const char* library_path = g_environ_getenv(initial_environment, "LD_LIBRARY_PATH");
  bool needs_separator = *inherited_rpath != '\0' && library_path != nullptr && *library_path != '\0';
  g_autofree char* directories = g_strconcat(inherited_rpath, needs_separator ? ":" : "", library_path, nullptr);
  char** environment = g_environ_setenv(g_strdupv(initial_environment), "LD_TRACE_LOADED_OBJECTS", "1", TRUE);
  environment = g_environ_setenv(environment, "LD_LIBRARY_PATH", directories, TRUE);
  bool can_preload = plugin_name != nullptr && strpbrk(plugin_name, PRELOAD_SEPARATORS) == nullptr;
  return g_environ_setenv(environment, "LD_PRELOAD", can_preload ? plugin_name : "", TRUE);
}

/* A line is "\tNAME => PATH (0xADDRESS)", or "\tPATH (0xADDRESS)" if the two are the same. */
static void parse_line(GHashTable* list, char* line)
{
  static const char arrow[] = " => ";
  char* address = g_strrstr(line, " (0x");
  if (*line++ != '\t' || address == nullptr)
    return;
  *address = '\0';
  const char* name_end = strstr(line, arrow);
  g_hash_table_insert(list, name_end != nullptr ? g_strndup(line, (size_t)(name_end - line)) : g_strdup(line),
                      g_strdup(name_end != nullptr ? name_end + strlen(arrow) : line));
}

static void parse_output(GHashTable* list, int descriptor)
{
  FILE* stream = fdopen(descriptor, "r");
  if (stream == nullptr) {
    close(descriptor);
    return;
  }
  g_autofree char* line = nullptr;
  for (size_t capacity = 0; getline(&line, &capacity, stream) > 0;)
    parse_line(list, line);
  fclose(stream);
}

GHashTable* loader_query_list_dependencies(const char* path, const char* plugin_name, const char* inherited_rpath,
                                           char** initial_environment)
{
  GHashTable* list = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  struct image loader;
  if (!image_find_by_address(_r_debug.r_brk, &loader))
    return list;
  char* command[] = {loader.map->l_name, (char*)path, nullptr};
  g_auto(GStrv) environment = create_environment(plugin_name, inherited_rpath, initial_environment);
  GPid child = 0;
  int output = -1;
  /* g_spawn_sync would print a warning if the program ignores SIGCHLD. */
  if (g_spawn_async_with_pipes(nullptr, command, environment,
                               G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_STDERR_TO_DEV_NULL,
                               nullptr, nullptr, &child, nullptr, &output, nullptr, nullptr)) {
    parse_output(list, output);
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR)
      continue;
  }
  return list;
}

char* loader_query_find_path(GHashTable* list, const char* name)
{
  const char* listed = g_hash_table_lookup(list, name);
  if (listed != nullptr)
    return g_strdup(listed);
  /* A file that is needed under two names is listed under the first only. The second is then a link to it. */
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, list);
  for (gpointer path = nullptr; g_hash_table_iter_next(&iterator, nullptr, &path);) {
    g_autofree char* directory = g_path_get_dirname(path);
    g_autofree char* candidate = g_build_filename(directory, name, nullptr);
    if (output_files_is_same_file(candidate, path))
      return g_steal_pointer(&candidate);
  }
  return nullptr;
}
