#include "common/options/file_content.h"

#include <fnmatch.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>

/* Only a file whose first PREFIX_SIZE bytes look like an output is read to its end. */
static constexpr size_t PREFIX_SIZE = 64 << 10;

static size_t get_byte_order_mark_length(const char* text)
{
  static const char mark[] = "\xef\xbb\xbf";
  return g_str_has_prefix(text, mark) ? strlen(mark) : 0;
}

static bool is_json_report(FILE* file)
{
  json_auto_t* document = json_loadf(file, 0, nullptr);
  int schema = 0;
  int rank_count = 0;
  const char* text = nullptr;
  if (json_unpack(document, "{si si ss s[]}", "schema", &schema, "ranks", &rank_count, "end", &text, "findings") == 0)
    return schema == 1;
  /* A SARIF file with a second run contains the results of another tool too. */
  return json_unpack(document, "{s[{s{s{ss}}}!]}", "runs", "tool", "driver", "name", &text) == 0 &&
         strcmp(text, "smpi-leaks") == 0;
}

static bool is_html_report(const char* prefix)
{
  static const char doctype[] = "<!DOCTYPE html>";
  return g_ascii_strncasecmp(prefix, doctype, strlen(doctype)) == 0 &&
         fnmatch("*default-src 'none'; style-src 'unsafe-inline'*<title>smpi-leaks: *", prefix, 0) == 0;
}

static bool is_generated_rule(const char* line)
{
  return fnmatch("[a-z]*:^*$ max=[0-9]*", line, 0) == 0 &&
         g_ascii_string_to_unsigned(strrchr(line, '=') + 1, 10, 0, G_MAXUINT64, nullptr, nullptr) &&
         !g_str_has_prefix(line, "leak:") && !g_str_has_prefix(line, "any:");
}

char* file_content_comment_user_lines(const char* path)
{
  GString* comments = g_string_new(nullptr);
  g_autofree char* text = nullptr;
  g_auto(GStrv) lines = g_strsplit_set(g_file_get_contents(path, &text, nullptr, nullptr) ? text : "", "\r\n", -1);
  bool follows_header = false;
  for (char** entry = lines; *entry != nullptr; entry++) {
    const char* line = g_strstrip(*entry + get_byte_order_mark_length(*entry));
    if (strcmp(line, BASELINE_HEADER) == 0)
      follows_header = true;
    else if (*line != '\0' && !(follows_header && is_generated_rule(line)))
      g_string_append_printf(comments, "%s%s\n", *line == '#' ? "" : "# ", line);
  }
  return g_string_free(comments, FALSE);
}

static enum file_content classify_open_file(const char* path, FILE* file)
{
  g_autofree char* prefix = g_malloc0(PREFIX_SIZE + 1);
  if (fread(prefix, 1, PREFIX_SIZE, file) == 0)
    return ferror(file) ? CONTENT_UNREADABLE : CONTENT_EMPTY;
  size_t offset = get_byte_order_mark_length(prefix);
  const char* text = g_strchug(prefix + offset);
  if (*text == '{') {
    bool has_key = strstr(text, "\"findings\"") != nullptr || strstr(text, "sarif-2.1.0") != nullptr;
    return has_key && fseek(file, (long)offset, SEEK_SET) == 0 && is_json_report(file) ? CONTENT_REPORT : CONTENT_OTHER;
  }
  if (is_html_report(text))
    return CONTENT_REPORT;
  if (strstr(text, BASELINE_HEADER) == nullptr)
    return CONTENT_OTHER;
  g_autofree char* user_lines = file_content_comment_user_lines(path);
  return *user_lines == '\0' && g_str_has_prefix(text, BASELINE_HEADER) ? CONTENT_BASELINE : CONTENT_EDITED_BASELINE;
}

enum file_content file_content_classify(const char* path)
{
  FILE* file = fopen(path, "re");
  if (file == nullptr)
    return CONTENT_UNREADABLE;
  enum file_content content = classify_open_file(path, file);
  fclose(file);
  return content;
}
