#include "report/merge/merge_suppression.h"

#include "report/model/fingerprints.h"
#include "report/suppressions/suppression.h"

/* A report describes only one item of a finding. If rules have covered all items of that item's rank, only the rank and
 * the fix of the next one are known. */
static void replace_suppressed_first_item(struct finding* finding)
{
  int lowest_rank = g_array_index(finding->per_rank_counts, struct rank_count_entry, 0).rank;
  if (finding->first.rank != lowest_rank)
    finding->first = (struct item){.rank = lowest_rank, .time = UNKNOWN_TIME, .fix = finding->first.fix};
}

static void apply_rules_to_run(struct run_result* run, struct rule_matcher* matcher)
{
  findings_split_variants(run->base.findings);
  findings_split_variants(run->base.suppressed_findings);
  suppression_reapply_rules(matcher, run->base.findings, run->base.suppressed_findings);
  findings_join_variants(run->base.findings);
  findings_join_variants(run->base.suppressed_findings);
  for (guint i = 0; i < run->base.findings->len; i++)
    replace_suppressed_first_item(run->base.findings->pdata[i]);
  fingerprints_assign(run->base.findings);
}

/* Release 1.0.0 does not list the items that a rule covered, so a rule that `run` has used gets max=0, and no second
 * quota. Returns the previous max= of each such rule. */
static GHashTable* disable_used_rules(const struct run_result* run, GHashTable* rules_by_text)
{
  GHashTable* limits = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
  for (guint i = 0; run->base.unlisted_suppressed_count != 0 && i < run->base.rules->len; i++) {
    const struct rule* used_rule = run->base.rules->pdata[i];
    struct rule* rule = g_hash_table_lookup(rules_by_text, used_rule->text);
    if (rule == nullptr || used_rule->covered == 0 || g_hash_table_contains(limits, rule))
      continue;
    g_hash_table_insert(limits, rule, g_memdup2(&rule->max, sizeof rule->max));
    rule->covered += used_rule->covered;
    rule->max = 0;
  }
  return limits;
}

static void restore_limit(gpointer rule, gpointer limit, [[maybe_unused]] gpointer context)
{
  ((struct rule*)rule)->max = *(uint64_t*)limit;
}

void merge_suppression_apply_rules(struct merged_result* merged, GPtrArray* rules)
{
  g_ptr_array_extend(merged->base.rules, rules, nullptr, nullptr);
  g_autoptr(GHashTable) rules_by_text = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < rules->len; i++)
    g_hash_table_insert(rules_by_text, ((struct rule*)rules->pdata[i])->text, rules->pdata[i]);
  struct rule_matcher* matcher = rule_matcher_new(rules);
  for (guint i = 0; i < merged->runs->len; i++) {
    g_autoptr(GHashTable) limits = disable_used_rules(merged->runs->pdata[i], rules_by_text);
    apply_rules_to_run(merged->runs->pdata[i], matcher);
    g_hash_table_foreach(limits, restore_limit, nullptr);
  }
  rule_matcher_free(matcher);
}
