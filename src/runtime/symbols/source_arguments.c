#include "runtime/symbols/source_arguments.h"

#include "report/formats/source_lines.h"
#include "runtime/symbols/source_patterns.h"

static bool is_continued_fortran_line(const struct frame* frame, int line_number)
{
  const char* line = source_lines_get_raw_line(frame, line_number);
  const char* next = source_lines_get_raw_line(frame, line_number + 1);
  return line != nullptr && next != nullptr &&
         (g_regex_match_simple("^[^!]*&\\s*(!|$)", line, REGEX_FLAGS, 0) ||
          g_regex_match_simple("^ {5}[^\\s\\w!]|^ {5}[1-9]", next, REGEX_FLAGS, 0));
}

/* Returns the line without comments and strings, or an empty string if it cannot be read. */
static char* get_code(const struct frame* frame, int line_number, bool is_fortran)
{
  const char* line = source_lines_get_raw_line(frame, line_number);
  g_autoptr(GRegex) ignored = g_regex_new(
      is_fortran ? "!.*|'[^']*'|\"[^\"]*\"" : C_COMMENT "|" C_CHARACTER "|" C_STRING, REGEX_FLAGS, 0, nullptr);
  return g_regex_replace_literal(ignored, line != nullptr ? line : "", -1, 0, " ", 0, nullptr);
}

/* The line number of a call is the first line of its statement in C, and the first or the last one in Fortran. */
static char* get_statement(const struct frame* frame, bool is_fortran)
{
  int line_number = frame->line;
  while (is_fortran && is_continued_fortran_line(frame, line_number - 1))
    line_number--;
  GString* statement = g_string_new(nullptr);
  int open_parentheses = 0;
  do {
    g_autofree char* code = get_code(frame, line_number, is_fortran);
    g_string_append_printf(statement, "%s ", code);
    for (const char* character = code; *character != '\0'; character++)
      open_parentheses += (*character == '(') - (*character == ')');
  } while (is_fortran ? is_continued_fortran_line(frame, line_number++)
                      : open_parentheses > 0 && source_lines_get_raw_line(frame, ++line_number) != nullptr);
  return g_string_free(statement, FALSE);
}

/* Returns the argument list of the only outermost call, which may follow a condition without calls and the target of an
 * assignment. Returns nullptr if `statement` has another form. */
static char* get_argument_list(const char* statement)
{
  g_autoptr(GRegex) regex = g_regex_new("(?i)^(?:[^()]*\\b(?:if|for|while)\\s*\\([^()]*\\))?+"
                                        "(?:[^()=]*\\([^()]*\\)\\s*=(?!=))?+"
                                        "[^()]*+(\\((?:[^()]++|(?1))*+\\))[^()]*$",
                                        REGEX_FLAGS, 0, nullptr);
  g_autoptr(GMatchInfo) match = nullptr;
  return g_regex_match(regex, statement, 0, &match) ? g_match_info_fetch(match, 1) : nullptr;
}

bool source_arguments_has_variable(const struct frame* frame, const char* name, bool is_fortran)
{
  g_autofree char* statement = get_statement(frame, is_fortran);
  g_autofree char* arguments = get_argument_list(statement);
  if (name == nullptr || arguments == nullptr)
    return false;
  g_autofree char* escaped_name = g_regex_escape_string(name, -1);
  g_autofree char* pattern =
      g_strdup_printf("%s(?:\\b(?:sizeof|size)\\b[\\s(*]*|(?:\\.|->|::|%%)\\s*)\\w+(*SKIP)(*FAIL)|\\b%s\\b",
                      is_fortran ? "(?i)" : "", escaped_name);
  return g_regex_match_simple(pattern, arguments, REGEX_FLAGS, 0);
}
