/* Both parsers stop at an unsupported conversion, such as one with a positional argument. glibc's parse_printf_format
 * is not usable: it does not return the precision, which bounds a string without a terminator. */
#include "runtime/checks/access/format_strings.h"

#include "runtime/stacktrace/fault_guard.h"

#include <stdlib.h>
#include <string.h>

static const char DIGITS[] = "0123456789";
static const char MODIFIERS[] = "hlLqjzt";
static const char INTEGER_CONVERSIONS[] = "diouxX";
static const char REAL_CONVERSIONS[] = "aAeEfFgG";

struct string_measurement {
  const char* text;
  size_t max_size;
  size_t size;
};

static bool is_one_of(char character, const char* set)
{
  return character != '\0' && strchr(set, character) != nullptr;
}

static void measure_string(void* user_data)
{
  struct string_measurement* measurement = user_data;
  measurement->size = MIN(strnlen(measurement->text, measurement->max_size) + 1, measurement->max_size);
}

/* Returns false if `text` is not readable. An invalid pointer must fault in the application's call, not here. */
static bool check_string(struct access_site site, const char* text, size_t max_size)
{
  struct string_measurement measurement = {text, max_size};
  if (text == nullptr || !fault_guard_run_callback(measure_string, &measurement))
    return false;
  accesses_check_range(site, (uintptr_t)text, measurement.size, ACCESS_LOAD);
  return true;
}

/* NOLINTBEGIN(bugprone-branch-clone): the branches differ in their types */

/* Parses a width or a precision, and advances `cursor`. The result is negative only if a `*` argument is. */
static long parse_number(const char** cursor, va_list* arguments)
{
  if (**cursor == '*') {
    (*cursor)++;
    return va_arg(*arguments, int);
  }
  long number = is_one_of(**cursor, DIGITS) ? strtol(*cursor, nullptr, 10) : 0;
  *cursor += strspn(*cursor, DIGITS);
  return number;
}

void format_strings_check_printf(struct access_site site, const char* format, va_list* arguments)
{
  if (!check_string(site, format, SIZE_MAX))
    return;
  for (const char* cursor = format; (cursor = strchr(cursor, '%')) != nullptr; cursor++) {
    cursor += 1 + strspn(cursor + 1, "-+ #0'I");
    parse_number(&cursor, arguments);
    long precision = -1;
    if (*cursor == '.') {
      cursor++;
      precision = parse_number(&cursor, arguments);
    }
    const char* modifier = cursor;
    cursor += strspn(cursor, MODIFIERS);
    if (*modifier == 's')
      check_string(site, va_arg(*arguments, const char*), precision < 0 ? SIZE_MAX : (size_t)precision);
    else if (is_one_of(*cursor, REAL_CONVERSIONS) && (*modifier == 'L' || cursor - modifier > 1))
      va_arg(*arguments, long double);
    else if (is_one_of(*cursor, REAL_CONVERSIONS))
      va_arg(*arguments, double);
    else if (is_one_of(*cursor, INTEGER_CONVERSIONS) || is_one_of(*cursor, "cspn"))
      va_arg(*arguments, uintptr_t);
    else if (!is_one_of(*cursor, "%m"))
      return;
  }
}

/* Returns 0 for an unsupported conversion. */
static size_t get_scanned_size(const char* modifier, char conversion, size_t width, const char* target)
{
  bool has_no_modifier = *modifier == conversion;
  if (is_one_of(conversion, INTEGER_CONVERSIONS) && *modifier == 'h')
    return modifier[1] == 'h' ? sizeof(char) : sizeof(short);
  if (is_one_of(conversion, INTEGER_CONVERSIONS) || is_one_of(conversion, REAL_CONVERSIONS))
    return has_no_modifier ? sizeof(int) : sizeof(long);
  if (is_one_of(conversion, "s[") && has_no_modifier)
    return strlen(target) + 1;
  return conversion == 'c' ? MAX(width, 1) : 0;
}

void format_strings_check_scanf(struct access_site site, const char* format, va_list* arguments, int assigned_count)
{
  for (const char* cursor = format; assigned_count > 0 && (cursor = strchr(cursor, '%')) != nullptr; cursor++) {
    bool is_suppressed = *++cursor == '*';
    cursor += is_suppressed;
    size_t width = is_one_of(*cursor, DIGITS) ? (size_t)parse_number(&cursor, arguments) : 0;
    const char* modifier = cursor;
    cursor += strspn(cursor, MODIFIERS);
    if (!is_suppressed && *cursor != '%') {
      const char* target = va_arg(*arguments, const char*);
      size_t size = get_scanned_size(modifier, *cursor, width, target);
      if (size == 0 && *cursor != 'n')
        return;
      accesses_check_range(site, (uintptr_t)target, size, ACCESS_STORE);
      assigned_count -= *cursor != 'n';
    }
    if (*cursor == '[') /* the first member of the set may be a bracket */
      cursor = strchr(cursor + (cursor[1] == '^' ? 3 : 2), ']');
    if (cursor == nullptr)
      return;
  }
}

/* NOLINTEND(bugprone-branch-clone) */
