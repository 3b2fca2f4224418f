#include "report/suppressions/rules.h"

#include "common/options/options.h"
#include "common/text_lines.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static void free_rule(gpointer pointer)
{
  struct rule* rule = pointer;
  g_free(rule->pattern);
  g_free(rule->text);
  g_free(rule);
}

static bool is_leak_kind(enum kind kind)
{
  return kinds[kind].family == FAMILY_HANDLE || kinds[kind].family == FAMILY_HEAP || kind == KIND_MESSAGE;
}

/* Returns 0 if the lower-case `keyword` names no kind. */
static uint32_t parse_kind_mask(const char* keyword)
{
  uint32_t mask = 0;
  for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
    if (strcmp(keyword, kinds[kind].name) == 0 || strcmp(keyword, "any") == 0 ||
        (strcmp(keyword, "leak") == 0 && is_leak_kind(kind)))
      mask |= UINT32_C(1) << kind;
  }
  return mask;
}

/* Removes a trailing " max=N" from `pattern`, and stores N in `max`. Whitespace may surround the equals sign. */
static bool parse_max(char* pattern, uint64_t* max, GError** error)
{
  *max = RULE_UNLIMITED;
  char* equals = strrchr(pattern, '=');
  char* keyword_end = equals;
  while (keyword_end != nullptr && keyword_end > pattern && g_ascii_isspace(keyword_end[-1]))
    keyword_end--;
  if (keyword_end == nullptr || keyword_end - pattern < 3)
    return true;
  char* keyword = keyword_end - 3;
  if (g_ascii_strncasecmp(keyword, "max", 3) != 0 || (keyword > pattern && !g_ascii_isspace(keyword[-1])))
    return true;
  const char* number = g_strchug(equals + 1);
  if (!g_ascii_string_to_unsigned(number, 10, 0, RULE_UNLIMITED - 1, max, nullptr)) {
    g_set_error(error, USER_ERROR, 0,
                "max= must be followed by a non-negative integer and the end of the line, not by '%.40s'", number);
    return false;
  }
  *keyword = '\0';
  return true;
}

static struct rule* parse_rule(char* line, GError** error)
{
  struct rule rule = {};
  char* colon = strchr(line, ':');
  if (colon == nullptr) {
    g_set_error(error, USER_ERROR, 0, "expected KIND:PATTERN, as in leak:my_function");
    return nullptr;
  }
  *colon = '\0';
  g_autofree char* kind = g_ascii_strdown(g_strchomp(line), -1);
  rule.kinds = parse_kind_mask(kind);
  if (rule.kinds == 0) {
    g_set_error(error, USER_ERROR, 0, "unknown kind '%.40s': use leak, any, or a kind of finding such as communicator",
                line);
    return nullptr;
  }
  if (!parse_max(colon + 1, &rule.max, error))
    return nullptr;
  const char* pattern = g_strstrip(colon + 1);
  if (*pattern == '\0') {
    g_set_error(error, USER_ERROR, 0, "the pattern is empty; * matches everything");
    return nullptr;
  }
  rule.pattern = g_strdup(pattern);
  rule.text = rule.max == RULE_UNLIMITED ? g_strdup_printf("%s:%s", kind, pattern)
                                         : g_strdup_printf("%s:%s max=%" G_GUINT64_FORMAT, kind, pattern, rule.max);
  return g_memdup2(&rule, sizeof rule);
}

static bool add_rule(char* line, int number, void* rules, GError** error)
{
  struct rule* rule = parse_rule(line, error);
  if (rule == nullptr)
    return false;
  rule->line = number;
  g_ptr_array_add(rules, rule);
  return true;
}

GPtrArray* rules_parse(const char* name, const char* text, size_t length, GError** error)
{
  g_autoptr(GPtrArray) rules = g_ptr_array_new_with_free_func(free_rule);
  return text_lines_parse(name, text, length, add_rule, rules, error) ? g_steal_pointer(&rules) : nullptr;
}

GPtrArray* rules_read_file(const char* path, GError** error)
{
  FILE* file = fopen(path, "re");
  char* text = g_malloc(RULES_SIZE_LIMIT + 1);
  size_t length = file == nullptr ? 0 : fread(text, 1, RULES_SIZE_LIMIT + 1, file);
  int error_number = file == nullptr || ferror(file) ? errno : 0;
  if (file != nullptr)
    fclose(file);
  GPtrArray* rules = nullptr;
  if (error_number != 0)
    g_set_error(error, USER_ERROR, 0, "cannot read the suppressions %s: %s", path, g_strerror(error_number));
  else if (length > RULES_SIZE_LIMIT)
    g_set_error(error, USER_ERROR, 0, "%s: the suppression file exceeds the size limit of %d MiB", path,
                RULES_SIZE_LIMIT >> 20);
  else
    rules = rules_parse(path, text, length, error);
  g_free(text);
  return rules;
}

/* The leftmost match of each segment leaves the longest suffix for the next, so no backtracking is needed. */
bool rules_match_pattern(const char* pattern, const char* text)
{
  if (text == nullptr)
    return false;
  bool is_start_anchored = *pattern == '^';
  const char* segment = pattern + is_start_anchored;
  const char* pattern_end = segment + strlen(segment);
  bool is_end_anchored = pattern_end > segment && pattern_end[-1] == '$';
  pattern_end -= is_end_anchored;

  for (size_t remaining_length = strlen(text);; is_start_anchored = false) {
    const char* star = memchr(segment, '*', (size_t)(pattern_end - segment));
    size_t length = (size_t)((star != nullptr ? star : pattern_end) - segment);
    if (length > remaining_length)
      return false;
    if (star == nullptr && is_end_anchored)
      return (!is_start_anchored || length == remaining_length) &&
             memcmp(text + remaining_length - length, segment, length) == 0;
    const char* found = memmem(text, is_start_anchored ? length : remaining_length, segment, length);
    if (found == nullptr || star == nullptr)
      return found != nullptr;
    remaining_length -= (size_t)(found - text) + length;
    text = found + length;
    segment = star + 1;
  }
}
