#include "common/text_lines.h"

#include "common/errors.h"

#include <string.h>

/* Concatenated files can have a byte-order mark on any line, and pasted text can contain no-break spaces. */
static char* normalize_line(GString* line)
{
  g_string_replace(line, "\xef\xbb\xbf", "", 0);
  g_string_replace(line, "\xc2\xa0", " ", 0);
  return g_strstrip(line->str);
}

bool text_lines_parse(const char* name, const char* text, size_t length, line_parser* parse_line, void* context,
                      GError** error)
{
  g_autoptr(GString) line = g_string_new(nullptr);
  const char* end = text + length;
  for (int line_number = 1; text < end; line_number++) {
    const char* start = text;
    while (text < end && *text != '\n' && *text != '\r' && *text != '\0')
      text++;
    if (text < end && *text == '\0') {
      g_set_error(error, USER_ERROR, 0, "%s:%d: unexpected NUL byte: save the file as UTF-8 text", name, line_number);
      return false;
    }
    char* content = normalize_line(g_string_append_len(g_string_truncate(line, 0), start, text - start));
    text += end - text >= 2 && memcmp(text, "\r\n", 2) == 0 ? 2 : text < end;
    if (*content != '\0' && *content != '#' && !parse_line(content, line_number, context, error)) {
      g_prefix_error(error, "%s:%d: ", name, line_number);
      return false;
    }
  }
  return true;
}
