#include "report/formats/source_lines.h"

#include "common/errors.h"
#include "report/formats/format_state.h"

#include <string.h>
#include <sys/stat.h>

enum { MAX_FILE_SIZE = 64 << 20 };

struct source_file {
  int64_t modified_at;
  char* content;
  GPtrArray* lines; /* pointers into `content` */
};

static void free_source_file(gpointer pointer)
{
  struct source_file* source = pointer;
  g_free(source->content);
  g_ptr_array_unref(source->lines);
  g_free(source);
}

static const struct source_file* load_source_file(const char* path)
{
  if (format_state.source_files == nullptr)
    format_state.source_files = g_hash_table_new_full(nullptr, nullptr, nullptr, free_source_file);
  struct source_file* source = g_hash_table_lookup(format_state.source_files, path);
  if (source != nullptr)
    return source;
  source = g_new0(struct source_file, 1);
  source->lines = g_ptr_array_new();
  g_hash_table_insert(format_state.source_files, (char*)path, source);

  struct stat status;
  char* text = nullptr;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0 || status.st_size > MAX_FILE_SIZE ||
      !g_file_get_contents(path, &text, nullptr, nullptr))
    return source;
  source->modified_at = status.st_mtime;
  source->content = text;
  do
    g_ptr_array_add(source->lines, strsep(&text, "\n"));
  while (text != nullptr && *text != '\0');
  return source;
}

const char* source_lines_get_raw_line(const struct frame* frame, int line_number)
{
  const struct source_file* source = frame->file == nullptr ? nullptr : load_source_file(frame->file);
  if (source == nullptr || line_number < 1 || (guint)line_number > source->lines->len ||
      (frame->built_at != 0 && source->modified_at > frame->built_at))
    return nullptr;
  return source->lines->pdata[line_number - 1];
}

char* source_lines_format_line(const struct frame* frame, int line_number, size_t max_length)
{
  const char* raw_line = source_lines_get_raw_line(frame, line_number);
  if (raw_line == nullptr)
    return nullptr;
  g_autoptr(GString) line = g_string_new_len(raw_line, (gssize)strnlen(raw_line, max_length));
  if (raw_line[line->len] != '\0')
    g_string_append(line, "...");
  g_string_replace(line, "\t", "    ", 0);
  return escape_unprintable(g_strchomp(line->str));
}
