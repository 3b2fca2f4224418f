#include "report/formats/format.h"

#include "report/formats/format_path.h"
#include "report/model/cxx_names.h"

#include <inttypes.h>
#include <string.h>

char* format_count(uint64_t count, const char* singular, const char* plural)
{
  return g_strdup_printf("%" PRIu64 " %s", count, count == 1 ? singular : plural);
}

char* format_time(double seconds, const char* format)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE]; /* the program may have set a locale */
  /* Round as the JSON report does first, so that a report generated from that file is identical. */
  seconds = g_ascii_strtod(g_ascii_formatd(number, sizeof number, "%." G_STRINGIFY(TIME_DIGITS) "g", seconds), nullptr);
  return g_strdup(g_ascii_formatd(number, sizeof number, format, seconds));
}

char* format_source_location(const struct frame* frame)
{
  if (frame->file != nullptr)
    return g_strdup_printf("%s:%d", format_path(frame->file), frame->line);
  return format_state.is_reproducible ? g_strdup(frame->object)
                                      : g_strdup_printf("%s+0x%x", frame->object, frame->offset);
}

const char* format_function_name(const struct frame* frame)
{
  return frame->function != nullptr ? cxx_names_abbreviate(frame->function) : "??";
}

void append_shell_argument(GString* command, const char* argument)
{
  /* At the start of a command, an argument that contains = and is not an option would be an assignment. */
  const char* unquoted_characters = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+./:,@=";
  bool is_plain = *argument != '\0' && argument[strspn(argument, unquoted_characters)] == '\0' &&
                  (*argument == '-' || strchr(argument, '=') == nullptr);
  g_autofree char* quoted = is_plain ? g_strdup(argument) : g_shell_quote(argument);
  g_string_append_printf(command, "%s%s", command->len == 0 ? "" : " ", quoted);
}
