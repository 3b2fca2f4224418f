#include "report/suppressions/suppression.h"

#include "report/model/cxx_names.h"
#include "report/model/finding_order.h"
#include "report/model/fingerprints.h"

#include <string.h>

/* A finding, and the rules that match the innermost frame that any rule matches. */
struct rule_match {
  struct finding* finding;
  uint32_t depth;
  GArray* rules; /* their indexes */
};

static void add_matching_rules(struct rule_matcher* matcher, const char* text, enum kind kind, GArray* rule_indexes)
{
  const GArray* indexes = text == nullptr ? nullptr : rule_matcher_find_rules(matcher, text);
  for (guint i = 0; indexes != nullptr && i < indexes->len; i++) {
    guint index = g_array_index(indexes, guint, i);
    const struct rule* rule = rule_matcher_get_rules(matcher)->pdata[index];
    if ((rule->kinds >> kind & 1) != 0)
      g_array_append_val(rule_indexes, index);
  }
}

static void add_frame_rules(struct rule_matcher* matcher, const struct frame* frame, enum kind kind,
                            GArray* rule_indexes)
{
  add_matching_rules(matcher, frame->function, kind, rule_indexes);
  if (cxx_names_simplify(frame->function) != frame->function)
    add_matching_rules(matcher, cxx_names_simplify(frame->function), kind, rule_indexes);
  add_matching_rules(matcher, frame->file, kind, rule_indexes);
  add_matching_rules(matcher, frame->object, kind, rule_indexes);
}

/* These have the lowest precedence, so that they take no item from a rule that matches a frame of `trace`. */
static void add_fallback_rules(struct rule_matcher* matcher, const struct trace* trace, enum kind kind,
                               GArray* rule_indexes)
{
  add_matching_rules(matcher, trace->call, kind, rule_indexes);
  g_autofree char* profiling_name = g_strconcat("P", trace->call, nullptr);
  if (g_str_has_prefix(trace->call, "MPI_"))
    add_matching_rules(matcher, g_intern_string(profiling_name), kind, rule_indexes);
  for (uint32_t i = 0; i < trace->length; i++)
    add_matching_rules(matcher, trace->frames[i].object_path, kind, rule_indexes);
  for (uint32_t i = 0; i < trace->system_count; i++) {
    add_frame_rules(matcher, &trace->system_frames[i], kind, rule_indexes);
    add_matching_rules(matcher, trace->system_frames[i].object_path, kind, rule_indexes);
  }
}

static GArray* find_innermost_rules(struct rule_matcher* matcher, const struct finding* finding, uint32_t* depth)
{
  const struct trace* trace = finding->trace;
  GArray* rule_indexes = g_array_new(FALSE, FALSE, sizeof(guint));
  for (uint32_t i = 0; rule_indexes->len == 0 && i < trace->header_count; i++)
    add_frame_rules(matcher, &trace->header_frames[i], finding->kind, rule_indexes);
  for (*depth = 0; rule_indexes->len == 0 && *depth < trace->length; (*depth)++)
    add_frame_rules(matcher, &trace->frames[*depth], finding->kind, rule_indexes);
  if (trace->length == 0) /* main itself ended in a tail call */
    add_matching_rules(matcher, "main", finding->kind, rule_indexes);
  if (rule_indexes->len == 0) {
    *depth = INT32_MAX;
    add_fallback_rules(matcher, trace, finding->kind, rule_indexes);
  }
  return rule_indexes;
}

/* Moves items from `finding` to `covered` until `rule` reaches its max= on each rank. */
static void consume_quota(struct finding* finding, struct rule* rule, GArray* used_by_rank, struct finding* covered)
{
  guint kept_count = 0;
  for (guint i = 0; i < finding->per_rank_counts->len; i++) {
    struct rank_count_entry entry = g_array_index(finding->per_rank_counts, struct rank_count_entry, i);
    uint64_t* used_count = per_rank_counts_get_or_insert(used_by_rank, entry.rank);
    uint64_t covered_count = MIN(entry.count, rule->max - *used_count);
    if (covered_count != 0)
      *per_rank_counts_get_or_insert(covered->per_rank_counts, entry.rank) += covered_count;
    *used_count += covered_count;
    rule->covered += covered_count;
    covered->count += covered_count;
    entry.count -= covered_count;
    if (entry.count != 0)
      g_array_index(finding->per_rank_counts, struct rank_count_entry, kept_count++) = entry;
  }
  g_array_set_size(finding->per_rank_counts, kept_count);
}

/* Returns the part of the finding that its rules cover. */
static struct finding* extract_covered_part(const struct rule_match* match, GPtrArray* rules, GHashTable* used_quotas)
{
  struct finding* finding = match->finding;
  struct finding* covered = finding_new(finding->kind, finding->trace, &finding->first);
  for (guint i = 0; i < match->rules->len; i++) {
    struct rule* rule = rules->pdata[g_array_index(match->rules, guint, i)];
    if (!g_hash_table_contains(used_quotas, rule))
      g_hash_table_insert(used_quotas, rule, per_rank_counts_new());
    consume_quota(finding, rule, g_hash_table_lookup(used_quotas, rule), covered);
  }
  if (covered->count == 0)
    return covered;
  /* It is unknown which items exceed the quota, so the bytes are split proportionally. */
  uint64_t remaining_bytes =
      (uint64_t)((long double)finding->bytes * (finding->count - covered->count) / finding->count);
  covered->bytes = finding->bytes - remaining_bytes;
  finding->bytes = remaining_bytes;
  finding->count -= covered->count;
  finding_move_reachability(covered, finding, covered->count);
  covered->call_count = finding->call_count;
  if (g_array_index(covered->per_rank_counts, struct rank_count_entry, 0).rank == finding->first.rank)
    finding_reselect_first_item(finding);
  return covered;
}

static int compare_match_depths(gconstpointer one, gconstpointer other)
{
  return (int)((const struct rule_match*)one)->depth - (int)((const struct rule_match*)other)->depth;
}

/* Maps each rule to per-rank counts: the used part of its max=. */
static GHashTable* create_quota_table(void)
{
  return g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_array_unref);
}

static uint64_t move_covered_items(struct rule_matcher* matcher, GHashTable* used_quotas, GPtrArray* list,
                                   GPtrArray* covered)
{
  g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(struct rule_match));
  for (guint i = 0; i < list->len; i++) {
    struct rule_match match = {.finding = list->pdata[i]};
    match.rules = find_innermost_rules(matcher, match.finding, &match.depth);
    g_array_append_val(matches, match);
  }
  /* Matches in inner frames use a quota first, so that a new leak in a callee is reported as the excess. */
  g_array_sort(matches, compare_match_depths);

  uint64_t total = 0;
  for (guint i = 0; i < matches->len; i++) {
    struct rule_match* match = &g_array_index(matches, struct rule_match, i);
    struct finding* part = extract_covered_part(match, rule_matcher_get_rules(matcher), used_quotas);
    total += part->count;
    if (part->count != 0)
      g_ptr_array_add(covered, part);
    else
      finding_free(part);
    g_array_unref(match->rules);
  }

  for (guint i = list->len; i-- > 0;) {
    if (((struct finding*)list->pdata[i])->count == 0)
      g_ptr_array_remove_index_fast(list, i);
  }
  findings_sort_by_size(list);
  return total;
}

uint64_t suppression_apply_rules(GPtrArray* rules, GPtrArray* list, GPtrArray* covered)
{
  for (guint i = 0; i < rules->len; i++)
    ((struct rule*)rules->pdata[i])->covered = 0;
  struct rule_matcher* matcher = rule_matcher_new(rules);
  g_autoptr(GHashTable) used_quotas = create_quota_table();
  uint64_t total = move_covered_items(matcher, used_quotas, list, covered);
  rule_matcher_free(matcher);
  return total;
}

void suppression_reapply_rules(struct rule_matcher* matcher, GPtrArray* list, GPtrArray* covered)
{
  g_autoptr(GHashTable) used_quotas = create_quota_table();
  GPtrArray* matched = g_ptr_array_new_with_free_func(finding_free);
  /* NOLINTNEXTLINE(readability-suspicious-call-argument): `covered` is the source of this move */
  move_covered_items(matcher, used_quotas, covered, matched);
  g_ptr_array_extend_and_steal(covered, matched);
  move_covered_items(matcher, used_quotas, list, covered);
}

bool suppression_is_covered(struct rule_matcher* matcher, const struct finding* finding)
{
  uint32_t depth = 0;
  g_autoptr(GArray) rule_indexes = find_innermost_rules(matcher, finding, &depth);
  for (guint i = 0; i < rule_indexes->len; i++) {
    if (((struct rule*)rule_matcher_get_rules(matcher)->pdata[g_array_index(rule_indexes, guint, i)])->max != 0)
      return true;
  }
  return false;
}

void suppression_set_run_findings(struct run_result* run, GPtrArray* findings, GPtrArray* rules)
{
  struct result* result = &run->base;
  /* Heap findings are dropped for a program that never calls MPI_Init. */
  for (guint i = result->is_mpi_initialized ? 0 : findings->len; i-- > 0;) {
    if (((struct finding*)findings->pdata[i])->kind == KIND_HEAP)
      g_ptr_array_remove_index(findings, i);
  }
  if (rules->len != 0)
    suppression_apply_rules(rules, findings, result->suppressed_findings);
  g_ptr_array_extend(result->rules, rules, nullptr, nullptr);
  g_ptr_array_extend_and_steal(result->findings, findings);
  findings_join_variants(result->findings);
  findings_join_variants(result->suppressed_findings);
  fingerprints_assign(result->findings);
}
