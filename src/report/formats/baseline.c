#include "common/options/file_content.h"
#include "report/formats/report_writers.h"
#include "report/model/cxx_names.h"
#include "report/model/merged_result.h"
#include "report/suppressions/rules.h"

#include <inttypes.h>
#include <string.h>

/* Line numbers change with edits, so a rule names the function, or the object if that is stripped. */
static char* format_rule(const struct finding* finding)
{
  const struct frame* frame =
      finding->trace->length == 0 ? &(struct frame){.function = "main"} : finding->trace->frames;
  char* rule = g_strdup_printf("%s:^%s$", kinds[finding->kind].name,
                               frame->function != nullptr ? cxx_names_simplify(frame->function) : frame->object);
  return g_strdelimit(rule, "\r\n", '*');
}

/* `limit` is nullptr for a rule that is copied verbatim. */
static gboolean write_rule(gpointer rule, gpointer limit, gpointer file)
{
  fputs(rule, file);
  if (limit != nullptr)
    fprintf(file, " max=%" PRIu64, *(const uint64_t*)limit);
  fputc('\n', file);
  return FALSE;
}

static int compare_rules(gconstpointer one, gconstpointer other, [[maybe_unused]] gpointer context)
{
  return strcmp(one, other);
}

static void add_counts_by_rule(GHashTable* counts_by_rule, const GPtrArray* findings)
{
  for (guint i = 0; i < findings->len; i++) {
    const struct finding* finding = findings->pdata[i];
    g_autofree char* rule = format_rule(finding);
    if (!g_hash_table_contains(counts_by_rule, rule))
      g_hash_table_insert(counts_by_rule, g_strdup(rule), per_rank_counts_new());
    GArray* counts = g_hash_table_lookup(counts_by_rule, rule);
    uint64_t max_per_rank = per_rank_counts_get_max(finding->per_rank_counts);
    for (guint j = 0; j < finding->per_rank_counts->len; j++) {
      struct rank_count_entry entry = g_array_index(finding->per_rank_counts, struct rank_count_entry, j);
      *per_rank_counts_get_or_insert(counts, entry.rank) += finding->has_estimated_counts ? max_per_rank : entry.count;
    }
  }
}

static void raise_limit(gpointer rule, gpointer counts, gpointer limits)
{
  const uint64_t* old_limit = g_tree_lookup(limits, rule);
  uint64_t limit = MAX(per_rank_counts_get_max(counts), old_limit != nullptr ? *old_limit : 0);
  g_tree_insert(limits, g_strdup(rule), g_memdup2(&limit, sizeof limit));
}

static void add_run_rules(gpointer result, gpointer limits)
{
  const struct run_result* run = result;
  g_autoptr(GHashTable) counts_by_rule =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
  add_counts_by_rule(counts_by_rule, run->base.findings);
  add_counts_by_rule(counts_by_rule, run->base.suppressed_findings);
  g_hash_table_foreach(counts_by_rule, raise_limit, limits);
  /* Release 1.0.0 stores only the rules that suppressed items, not the items. */
  for (guint i = 0; run->base.unlisted_suppressed_count != 0 && i < run->base.rules->len; i++) {
    const struct rule* rule = run->base.rules->pdata[i];
    if (rule->covered != 0)
      g_tree_insert(limits, g_strdelimit(g_strdup(rule->text), "\r\n", '*'), nullptr);
  }
}

void write_baseline(const struct result* result, FILE* file)
{
  g_autoptr(GTree) limits = g_tree_new_full(compare_rules, nullptr, g_free, g_free);
  if (result->is_merge)
    g_ptr_array_foreach(result_cast_to_merge(result)->runs, add_run_rules, limits);
  else
    add_run_rules((gpointer)result, limits);
  fputs(BASELINE_HEADER "\n", file);
  g_tree_foreach(limits, write_rule, file);
}
