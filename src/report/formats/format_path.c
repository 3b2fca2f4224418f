#include "report/formats/format_path.h"

#include "report/formats/format_state.h"

#include <glib.h>
#include <string.h>

const char* format_relative_path(const char* path)
{
  const char* working_directory = format_state.working_directory;
  return g_str_has_prefix(path, working_directory) ? path + strlen(working_directory) : path;
}

const char* format_path(const char* path)
{
  if (format_state.is_reproducible)
    return basename(path);
  const char* working_directory = format_state.working_directory;
  size_t common_length = 0; /* including the last common slash */
  for (size_t i = 0; path[i] != '\0' && path[i] == working_directory[i]; i++)
    common_length = path[i] == '/' ? i + 1 : common_length;
  if (common_length <= 1)
    return format_relative_path(path);
  g_autoptr(GString) relative = g_string_new(nullptr);
  for (const char* cursor = working_directory + common_length; *cursor != '\0'; cursor++)
    g_string_append(relative, *cursor == '/' ? "../" : "");
  return g_intern_string(g_string_append(relative, path + common_length)->str);
}
