#include "runtime/symbols/source_literals.h"

#include "report/formats/source_lines.h"
#include "runtime/symbols/source_patterns.h"
#include "runtime/symbols/symbolizer.h"

#include <string.h>

/* Decodes the escape sequence whose backslash is at `*cursor`, and advances `*cursor` past it. */
static guint32 decode_escape(const char** cursor)
{
  static const char letters[] = "abefnrtv";
  static const char controls[] = "\a\b\033\f\n\r\t\v";
  const char* text = *cursor + 1;
  bool is_hexadecimal = *text == 'x';
  size_t digit_count = is_hexadecimal ? strspn(++text, "0123456789abcdefABCDEF") : MIN(strspn(text, "01234567"), 3);
  *cursor = text + MAX(digit_count, 1);
  if (digit_count == 0)
    return (guchar)(strchr(letters, *text) != nullptr ? controls[strchr(letters, *text) - letters] : *text);
  g_autofree char* digits = g_strndup(text, digit_count);
  return (guint32)g_ascii_strtoull(digits, nullptr, is_hexadecimal ? 16 : 8);
}

/* Appends the code units of `token`, a literal with its prefix and quotes. The supported processors are little-endian.
 */
static void append_code_units(GByteArray* bytes, const char* token, guint unit_size)
{
  const char* end = strrchr(token, '"');
  for (const char* cursor = strchr(token, '"') + 1; cursor < end;) {
    guint32 unit = (guchar)*cursor;
    if (g_str_has_prefix(cursor, "\\\n")) {
      cursor += 2;
      continue;
    }
    if (*cursor == '\\') {
      unit = decode_escape(&cursor);
    } else if (unit_size == 1) {
      cursor++;
    } else {
      unit = g_utf8_get_char_validated(cursor, end - cursor);
      cursor = g_utf8_next_char(cursor);
    }
    g_byte_array_append(bytes, (const guint8*)&unit, unit_size);
  }
}

static guint get_unit_size(const char* token)
{
  if (*token == '"' || g_str_has_prefix(token, "u8"))
    return 1;
  return *token == 'u' ? sizeof(gunichar2) : sizeof(gunichar);
}

/* `tokens` are adjacent literals, with whitespace and comments between them. The result has no terminator. */
static GByteArray* decode_literal(const GRegex* token_regex, const char* tokens)
{
  GByteArray* bytes = g_byte_array_new();
  g_autoptr(GMatchInfo) match = nullptr;
  for (g_regex_match(token_regex, tokens, 0, &match); g_match_info_matches(match); g_match_info_next(match, nullptr)) {
    g_autofree char* token = g_match_info_fetch(match, 0);
    append_code_units(bytes, token, get_unit_size(tokens));
  }
  return bytes;
}

static bool has_group(const GMatchInfo* match, const char* name)
{
  int start = -1;
  return g_match_info_fetch_named_pos(match, name, &start, nullptr) && start >= 0;
}

static GPtrArray* read_literals(const struct frame* frame)
{
  g_autoptr(GString) text = g_string_new(nullptr);
  for (int line_number = 1; source_lines_get_raw_line(frame, line_number) != nullptr; line_number++)
    g_string_append_printf(text, "%s\n", source_lines_get_raw_line(frame, line_number));
  /* The initializer of an array has no `opening`, since the array may be longer. A macro may extend a literal. */
  g_autoptr(GRegex) literal_regex =
      g_regex_new("(?:" C_COMMENT "|" C_CHARACTER ")(*SKIP)(*FAIL)|"
                  "(?:\\]\\s*=\\s*|(?<opening>[(,=?:]|\\breturn)\\s*|(?<macro>#\\s*define\\s+\\w+)\\s*)?"
                  "(?<tokens>" C_PREFIXED_STRING "(?:(?:\\s|" C_COMMENT ")*+" C_PREFIXED_STRING ")*+)"
                  "(?=(?<closing>\\s*[,);:}+])|(?<line_end>[ \\t\\r]*[\\n/])|)",
                  REGEX_FLAGS, 0, nullptr);
  g_autoptr(GRegex) token_regex = g_regex_new("(?:" C_COMMENT ")(*SKIP)(*FAIL)|" C_STRING, REGEX_FLAGS, 0, nullptr);
  GPtrArray* literals = g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref);
  g_autoptr(GMatchInfo) match = nullptr;
  g_autoptr(GError) error = nullptr;
  bool is_ambiguous = false;
  for (g_regex_match_full(literal_regex, text->str, -1, 0, 0, &match, &error); g_match_info_matches(match);
       g_match_info_next(match, &error)) {
    g_autofree char* tokens = g_match_info_fetch_named(match, "tokens");
    g_autoptr(GByteArray) bytes = decode_literal(token_regex, tokens);
    if (bytes->len == 0)
      continue;
    bool is_complete = has_group(match, "opening") && has_group(match, "closing");
    is_ambiguous |= !is_complete && memchr(bytes->data, 0, bytes->len) != nullptr;
    if (is_complete || (has_group(match, "macro") && has_group(match, "line_end")))
      g_ptr_array_add(literals,
                      g_byte_array_append(g_byte_array_ref(bytes), (const guint8*)&(guint32){}, get_unit_size(tokens)));
  }
  if (is_ambiguous || error != nullptr)
    g_ptr_array_set_size(literals, 0);
  return literals;
}

const GPtrArray* source_literals_get_all(const struct frame* frame)
{
  GPtrArray* literals = g_hash_table_lookup(symbolizer.literals, frame->file);
  if (literals == nullptr)
    g_hash_table_insert(symbolizer.literals, (char*)frame->file, literals = read_literals(frame));
  return literals;
}
