#include "common/errors.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool is_bidi_control(gunichar character)
{
  return (character >= 0x202a && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
}

char* escape_unprintable(const char* text)
{
  GString* escaped = g_string_new(nullptr);
  while (*text != '\0') {
    if (g_ascii_isprint(*text)) {
      g_string_append_c(escaped, *text++);
      continue;
    }
    gunichar character = g_utf8_get_char_validated(text, -1);
    if (!g_unichar_validate(character) || g_unichar_iscntrl(character) || is_bidi_control(character)) {
      g_string_append_printf(escaped, "\\x%02x", (unsigned char)*text++);
    } else {
      g_string_append_unichar(escaped, character);
      text = g_utf8_next_char(text);
    }
  }
  return g_string_free(escaped, FALSE);
}

[[gnu::format(printf, 1, 0)]] static void print_line(const char* format, va_list arguments)
{
  g_autofree char* line = g_strdup_vprintf(format, arguments);
  g_autofree char* escaped = escape_unprintable(line);
  fprintf(stderr, "smpi-leaks: %s\n", escaped);
}

void print_error(const char* format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  print_line(format, arguments);
  va_end(arguments);
}

void fatal_error(const char* format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  print_line(format, arguments);
  va_end(arguments);
  fflush(nullptr);
  _exit(STATUS_FATAL_ERROR); /* SimGrid's exit handlers abort during a simulation */
}

void reject_replayed_trace(void)
{
  fatal_error("cannot check a replayed trace: a replay does not execute the program's MPI calls");
}

[[gnu::noinline]] void abort_out_of_memory(void)
{
  fputs("smpi-leaks: out of memory\n", stderr);
  abort();
}
