#include "cli/compile/fortran_source.h"

#include "cli/support/languages.h"

#include <string.h>

char* copy_fortran_source(const struct workspace* workspace, const char* source, guint source_index)
{
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  GError* error = nullptr;
  char* content = nullptr;
  gsize length = 0;
  if (!g_file_get_contents(source, &content, &length, &error))
    workspace_fatal_error(workspace, "%s", error->message);
  GString* copy = g_string_new(g_canonicalize_filename(source, nullptr));
  g_string_replace(copy, "\\", "\\\\", 0);
  g_string_replace(copy, "\"", "\\\"", 0);
  g_string_append(g_string_prepend(copy, "# 1 \""), "\"\n");
  gsize offset = g_str_has_prefix(content, byte_order_mark) ? strlen(byte_order_mark) : 0;
  g_string_append_len(copy, content + offset, (gssize)(length - offset));

  const char* suffix = strrchr(source, '.');
  bool is_preprocessed = suffix[1] == 'F' || strcmp(suffix, ".fpp") == 0;
  char* name = g_strdup_printf(".%u.%c%s", source_index, is_preprocessed ? 'F' : 'f',
                               language_detect_from_path(source) == LANGUAGE_FORTRAN ? "90" : "");
  return workspace_write_file(workspace, name, copy->str, (gssize)copy->len);
}
