#include "report/suppressions/rule_matcher.h"

#include "common/sorted_array.h"

#include <string.h>

enum { MAX_LITERAL_LENGTH = 48 };

/* A rule's literal is a substring of its pattern that every matching string contains. */
struct rule_matcher {
  GPtrArray* rules;
  GHashTable* by_whole_text;    /* indexes, of the rules of the form ^text$, as in a baseline */
  GHashTable* by_literal;       /* indexes */
  uint64_t literal_lengths;     /* a bit for each length in `by_literal` */
  GHashTable* memoized_matches; /* indexes, by interned text */
};

static const char* get_pattern(const struct rule_matcher* matcher, guint index)
{
  return ((const struct rule*)matcher->rules->pdata[index])->pattern;
}

static void add_index(GHashTable* table, const char* start, size_t length, guint index)
{
  g_autofree char* key = g_strndup(start, length);
  GArray* indexes = g_hash_table_lookup(table, key);
  if (indexes == nullptr)
    g_hash_table_insert(table, g_steal_pointer(&key), indexes = g_array_new(FALSE, FALSE, sizeof(guint)));
  g_array_append_val(indexes, index);
}

static void index_by_literal(struct rule_matcher* matcher, guint index)
{
  const char* literal_end = get_pattern(matcher, index);
  size_t max_length = 0;
  for (const char* cursor = literal_end; *(cursor += strspn(cursor, "*^$")) != '\0';) {
    size_t length = strcspn(cursor, "*^$");
    cursor += length;
    literal_end = length > max_length ? cursor : literal_end;
    max_length = MAX(max_length, length);
  }
  max_length = MIN(max_length, MAX_LITERAL_LENGTH);
  add_index(matcher->by_literal, literal_end - max_length, max_length, index);
  matcher->literal_lengths |= UINT64_C(1) << max_length;
}

struct rule_matcher* rule_matcher_new(GPtrArray* rules)
{
  GDestroyNotify free_indexes = (GDestroyNotify)g_array_unref;
  struct rule_matcher matcher = {rules, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_indexes),
                                 g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_indexes), 0,
                                 g_hash_table_new_full(nullptr, nullptr, nullptr, free_indexes)};
  for (guint i = 0; i < rules->len; i++) {
    const char* pattern = get_pattern(&matcher, i);
    if (*pattern == '^' && g_str_has_suffix(pattern, "$") && strchr(pattern, '*') == nullptr)
      add_index(matcher.by_whole_text, pattern + 1, strlen(pattern) - 2, i);
    else
      index_by_literal(&matcher, i);
  }
  return g_memdup2(&matcher, sizeof matcher);
}

void rule_matcher_free(struct rule_matcher* matcher)
{
  g_hash_table_unref(matcher->by_whole_text);
  g_hash_table_unref(matcher->by_literal);
  g_hash_table_unref(matcher->memoized_matches);
  g_free(matcher);
}

GPtrArray* rule_matcher_get_rules(const struct rule_matcher* matcher)
{
  return matcher->rules;
}

static int compare_indexes(gconstpointer one, gconstpointer other)
{
  return COMPARE(*(const guint*)one, *(const guint*)other);
}

static GArray* find_by_literals(const struct rule_matcher* matcher, const char* text)
{
  GArray* matches = g_array_new(FALSE, FALSE, sizeof(guint));
  g_autoptr(GHashTable) tried = g_hash_table_new(nullptr, nullptr);
  size_t text_length = strlen(text);
  for (size_t length = 0; length <= MIN(text_length, MAX_LITERAL_LENGTH); length++) {
    char substring[MAX_LITERAL_LENGTH + 1] = "";
    for (size_t start = 0; (matcher->literal_lengths >> length & 1) != 0 && start + length <= text_length; start++) {
      GArray* indexes = g_hash_table_lookup(matcher->by_literal, memcpy(substring, text + start, length));
      if (indexes == nullptr || !g_hash_table_add(tried, indexes))
        continue;
      for (guint i = 0; i < indexes->len; i++) {
        if (rules_match_pattern(get_pattern(matcher, g_array_index(indexes, guint, i)), text))
          g_array_append_val(matches, g_array_index(indexes, guint, i));
      }
    }
  }
  g_array_sort(matches, compare_indexes);
  return matches;
}

const GArray* rule_matcher_find_rules(struct rule_matcher* matcher, const char* text)
{
  GArray* indexes = g_hash_table_lookup(matcher->memoized_matches, text);
  if (indexes != nullptr)
    return indexes;
  indexes = find_by_literals(matcher, text);
  const GArray* exact = g_hash_table_lookup(matcher->by_whole_text, text);
  if (exact != nullptr)
    g_array_prepend_vals(indexes, exact->data, exact->len);
  g_hash_table_insert(matcher->memoized_matches, (char*)text, indexes);
  return indexes;
}
