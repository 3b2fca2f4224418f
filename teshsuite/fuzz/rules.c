/* The input is a suppression file. Its first line is also the text that its patterns are matched against. */
#include "report/suppressions/rules.h"

#include "../unit/reference_pattern.h"
#include "target.h"

#include <string.h>

enum { MAX_STAR_COUNT = 3, MAX_TEXT_LENGTH = 40 }; /* the reference matcher takes exponential time */

static void check_pattern(const char* pattern, const char* text)
{
  int star_count = 0;
  for (const char* cursor = pattern; *cursor != '\0'; cursor++)
    star_count += *cursor == '*';
  bool is_match = rules_match_pattern(pattern, text);
  REQUIRE(star_count > MAX_STAR_COUNT || is_match == reference_match_pattern(pattern, text));
}

/* Reports show a rule's text, which must parse to the same rule. */
static void check_rule_text(const struct rule* rule)
{
  if (!g_utf8_validate(rule->text, -1, nullptr) || strstr(rule->text, "\xef\xbb\xbf") != nullptr)
    return; /* removing a byte-order mark can join the adjacent bytes into another */
  g_autoptr(GPtrArray) reparsed = rules_parse("text", rule->text, strlen(rule->text), nullptr);
  REQUIRE(reparsed != nullptr && reparsed->len == 1);
  const struct rule* copy = reparsed->pdata[0];
  REQUIRE(copy->kinds == rule->kinds && copy->max == rule->max && strcmp(copy->pattern, rule->pattern) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size)
{
  g_autoptr(GError) error = nullptr;
  g_autoptr(GPtrArray) rules = rules_parse("file", (const char*)data, size, &error);
  if (rules == nullptr) {
    REQUIRE(error != nullptr && g_str_has_prefix(error->message, "file:") && g_ascii_isdigit(error->message[5]));
    return 0;
  }
  REQUIRE(error == nullptr);
  g_autofree char* text = g_strndup((const char*)data, MIN(size, MAX_TEXT_LENGTH));
  text[strcspn(text, "\n")] = '\0';
  int line = 0;
  for (guint i = 0; i < rules->len; i++) {
    const struct rule* rule = rules->pdata[i];
    REQUIRE(rule->line > line && rule->kinds != 0 && rule->kinds >> KIND_COUNT == 0 && *rule->pattern != '\0');
    line = rule->line;
    check_pattern(rule->pattern, text + (*text == '#'));
    check_rule_text(rule);
  }
  return 0;
}
