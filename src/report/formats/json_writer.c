/* The JSON report. doc/report.schema.json describes it. */
#include "report/formats/failure_groups.h"
#include "report/formats/format_finding.h"
#include "report/formats/json_values.h"
#include "report/formats/report_writers.h"
#include "report/model/cxx_names.h"
#include "report/suppressions/rules.h"

#include <inttypes.h>

static json_t* encode_count(uint64_t count)
{
  return json_integer((json_int_t)count);
}

static json_t* encode_ranks(const GArray* entries)
{
  json_t* ranks = json_array();
  for (guint i = 0; i < entries->len; i++)
    json_array_append_new(ranks, json_integer(g_array_index(entries, struct rank_count_entry, i).rank));
  return ranks;
}

static json_t* encode_counts(const GArray* entries)
{
  json_t* counts = json_array();
  for (guint i = 0; i < entries->len; i++)
    json_array_append_new(counts, encode_count(g_array_index(entries, struct rank_count_entry, i).count));
  return counts;
}

static json_t* encode_instances(const GArray* instances)
{
  json_t* array = json_array();
  for (guint i = 0; i < instances->len; i++) {
    struct instance instance = g_array_index(instances, struct instance, i);
    json_array_append_new(array, json_pack("{so si si}", "name", json_encode_text(instance.name), "first_rank",
                                           instance.first_rank, "ranks", instance.size));
  }
  return array;
}

/* `objects` has the path and build time of each object, by name. A frame has its own only if its object has the same
 * name as a different one. */
static void add_object(json_t* objects, json_t* encoded_frame, const struct frame* frame)
{
  json_auto_t* name = json_encode_text(frame->object);
  json_auto_t* attributes =
      json_pack("{so sI}", "path", json_encode_text(frame->object_path), "built_at", (json_int_t)frame->built_at);
  if (json_object_get(objects, json_string_value(name)) == nullptr)
    json_object_set(objects, json_string_value(name), attributes);
  else if (!json_equal(json_object_get(objects, json_string_value(name)), attributes))
    json_object_update(encoded_frame, attributes);
}

static json_t* encode_frames(json_t* objects, const struct frame* frames, uint32_t count)
{
  json_t* stack = json_array();
  for (uint32_t i = 0; i < count; i++) {
    const struct frame* frame = &frames[i];
    json_t* encoded_frame = json_pack("{so so so so sI so*}", "function", json_encode_text(frame->function), "file",
                                      json_encode_text(frame->file), "line",
                                      frame->file != nullptr ? json_integer(frame->line) : json_null(), "object",
                                      json_encode_text(frame->object), "offset", (json_int_t)frame->offset, "caller",
                                      frame->is_caller ? json_true() : nullptr);
    if (cxx_names_abbreviate(frame->function) != frame->function)
      json_object_set_new(encoded_frame, "shown_as", json_encode_text(cxx_names_abbreviate(frame->function)));
    add_object(objects, encoded_frame, frame);
    json_array_append_new(stack, encoded_frame);
  }
  return stack;
}

static json_t* encode_stack(json_t* objects, const struct trace* trace)
{
  return trace == nullptr ? json_array() : encode_frames(objects, trace->frames, trace->length);
}

static json_t* encode_wildcard(int value, int any)
{
  if (value == any)
    return json_string("any");
  return value < 0 ? json_null() : json_integer(value);
}

static json_t* encode_first_item(const struct item* item)
{
  json_t* first = json_pack("{si sf}", "rank", item->rank, "time", item->time);
  struct handle_item handle = item_get_handle(item);
  if (handle.address != 0)
    json_object_set_new(first, "address", json_sprintf("0x%" PRIxPTR, handle.address));
  if (handle.name != nullptr)
    json_object_set_new(first, "name", json_encode_text(handle.name));
  if (item->type == ITEM_MISUSE)
    json_object_set_new(first, "handle", json_string(kinds[item->misuse.handle_kind].singular));
  if (item->type == ITEM_GROUP)
    json_object_set_new(first, "members", json_integer(item->group.members));
  if (item_get_bytes(item) != UNKNOWN_BYTES)
    json_object_set_new(first, "bytes", json_integer(item_get_bytes(item)));
  if (item->type == ITEM_DESCRIBED)
    json_object_set_new(first, "what", json_encode_text(item->described.what));
  if (item->type == ITEM_OVERRUN) {
    json_object_set_new(first, "object_bytes", encode_count(item->overrun.object_bytes));
    json_object_set_new(first, "offset", json_integer(item->overrun.offset));
  }
  if (item->related[RELATION_OTHERS_FREED] != nullptr) {
    json_object_set_new(first, "others_freed", encode_count(item->others_freed));
    json_object_set_new(first, "made", encode_count(item->created_count));
  }
  if (item->type == ITEM_TRANSFER) {
    const struct transfer_item* transfer = &item->transfer;
    json_object_set_new(first, transfer->is_send ? "destination" : "source", encode_wildcard(transfer->peer, ANY_PEER));
    json_object_set_new(first, "tag", encode_wildcard(transfer->tag, ANY_TAG));
    json_object_set_new(first, "communicator", json_encode_text(transfer->communicator));
    if (item->related[RELATION_NEAR_MISS] != nullptr)
      json_object_set_new(first, "near_miss_tag", encode_wildcard(transfer->near_miss_tag, ANY_TAG));
  }
  return first;
}

static json_t* encode_related(json_t* objects, const struct item* item)
{
  json_t* related = json_object();
  for (enum relation relation = 0; relation < RELATION_COUNT; relation++) {
    const struct trace* trace = item->related[relation];
    if (trace != nullptr)
      json_object_set_new(related, format_relation_name(relation),
                          json_pack("{ss so so}", "call", trace->call, "text",
                                    json_encode_owned_text(format_relation(item, relation)), "stack",
                                    encode_stack(objects, trace)));
  }
  return related;
}

/* This and add_stack_fields add the fields that findings and positions share. */
static void add_rank_fields(json_t* object, const char* call, uint64_t count, const GArray* entries, bool has_counts)
{
  json_object_set_new(object, "call", *call != '\0' ? json_string(call) : json_null());
  json_object_set_new(object, "count", encode_count(count));
  json_object_set_new(object, "ranks", encode_ranks(entries));
  if (has_counts)
    json_object_set_new(object, "counts", encode_counts(entries));
}

static void add_stack_fields(json_t* objects, json_t* object, const struct trace* trace, const struct item* first)
{
  json_object_set_new(object, "stack", encode_stack(objects, trace));
  json_object_set_new(object, "first", encode_first_item(first));
  json_object_set_new(object, "related", encode_related(objects, first));
}

static json_t* add_hidden_frames(json_t* objects, json_t* object, const struct trace* trace)
{
  if (trace->header_count != 0)
    json_object_set_new(object, "header_frames", encode_frames(objects, trace->header_frames, trace->header_count));
  if (trace->system_count != 0)
    json_object_set_new(object, "system_frames", encode_frames(objects, trace->system_frames, trace->system_count));
  return object;
}

static json_t* add_reachability_fields(json_t* object, const struct finding* finding)
{
  const uint64_t* counts = finding->reachability_counts;
  if (counts[REACHABILITY_REACHABLE] + finding_get_lost_count(finding) == 0)
    return object;
  json_object_set_new(object, "reachable", encode_count(counts[REACHABILITY_REACHABLE]));
  json_object_set_new(object, "lost", encode_count(finding_get_lost_count(finding)));
  if (finding->kind == KIND_HEAP)
    json_object_set_new(object, "indirectly_lost", encode_count(counts[REACHABILITY_INDIRECTLY_LOST]));
  json_object_set_new(object, "holder", json_encode_text(finding->holder));
  if (finding->call_count != 0)
    json_object_set_new(object, "calls_on_line", encode_count(finding->call_count));
  return object;
}

static json_t* encode_variants(json_t* objects, const GPtrArray* variants)
{
  json_t* array = json_array();
  for (guint i = 0; i < variants->len; i++) {
    const struct finding* variant = variants->pdata[i];
    json_t* object = json_pack("{so so so}", "ranks", encode_ranks(variant->per_rank_counts), "counts",
                               encode_counts(variant->per_rank_counts), "bytes", encode_count(variant->bytes));
    json_array_append_new(array, add_hidden_frames(objects, add_reachability_fields(object, variant), variant->trace));
  }
  return array;
}

static json_t* encode_finding(json_t* objects, const struct finding* finding)
{
  uint64_t max_per_rank = finding_get_max_per_rank(finding);
  json_t* object = json_pack("{ss}", "kind", kinds[finding->kind].name);
  add_rank_fields(object, finding->trace->call, finding->count, finding->per_rank_counts,
                  !finding->has_estimated_counts);
  add_stack_fields(objects, object, finding->trace, &finding->first);
  if (item_get_bytes(&finding->first) != UNKNOWN_BYTES || finding->bytes != 0)
    json_object_set_new(object, "bytes", encode_count(finding->bytes));
  json_object_set_new(object, "most_per_rank", encode_count(max_per_rank));
  json_object_set_new(object, "repeats", json_boolean(finding_is_repeated(finding)));
  add_reachability_fields(object, finding);
  json_object_set_new(object, "fix", json_string(format_fix(finding)));
  if (finding->fingerprint != nullptr)
    json_object_set_new(object, "fingerprint", json_string(finding->fingerprint));
  if (finding->is_printed)
    json_object_set_new(object, "announced", json_true());
  if (finding->variants != nullptr)
    json_object_set_new(object, "variants", encode_variants(objects, finding->variants));
  return finding->variants != nullptr ? object : add_hidden_frames(objects, object, finding->trace);
}

/* `seen_in` has the indexes of runs, and `replayed` is one of those runs. */
static json_t* add_run_fields(json_t* object, const GArray* seen_in, const struct run_result* replayed)
{
  json_t* indexes = json_array();
  for (guint i = 0; i < seen_in->len; i++)
    json_array_append_new(indexes, json_integer(g_array_index(seen_in, guint, i)));
  json_object_set_new(object, "seen_in", json_integer(seen_in->len));
  json_object_set_new(object, "run_indexes", indexes);
  json_object_set_new(object, "replay", json_encode_text(replayed->replay));
  return object;
}

static void write_findings(struct json_stream* stream, json_t* objects, const char* key, const GPtrArray* findings,
                           const struct merged_result* merged)
{
  json_stream_begin_container(stream, key, '[');
  for (guint i = 0; i < findings->len; i++) {
    const struct finding* finding = findings->pdata[i];
    json_t* object = encode_finding(objects, finding);
    json_stream_write_value(
        stream, nullptr,
        merged != nullptr ? add_run_fields(object, finding->seen_in, merged->runs->pdata[finding->run_index]) : object);
  }
  json_stream_end_container(stream, ']');
}

static json_t* encode_rule(const struct rule* rule)
{
  return json_pack("{so si so}", "rule", json_encode_text(rule->text), "line", rule->line, "covered",
                   encode_count(rule->covered));
}

static json_t* encode_limit_violation(json_t* objects, const struct limit_violation* violation)
{
  return json_pack("{ss sI si ss ss so so}", "what", violation->what, "limit", (json_int_t)violation->limit, "rank",
                   violation->rank, "kind", kinds[violation->largest_source->kind].name, "call",
                   violation->largest_source->trace->call, "count", encode_count(violation->largest_source->count),
                   "stack", encode_stack(objects, violation->largest_source->trace));
}

static json_t* encode_texts(const GPtrArray* texts)
{
  json_t* array = json_array();
  for (guint i = 0; i < texts->len; i++)
    json_array_append_new(array, json_encode_text(texts->pdata[i]));
  return array;
}

static json_t* encode_launch(const struct launch* launch)
{
  return json_pack("{so so so}", "words", encode_texts(launch->argv), "directory", json_encode_text(launch->directory),
                   "settings", encode_texts(launch->settings));
}

static void write_rules(struct json_stream* stream, const GPtrArray* rules)
{
  json_stream_begin_container(stream, "suppressions", '[');
  for (guint i = 0; i < rules->len; i++)
    json_stream_write_value(stream, nullptr, encode_rule(rules->pdata[i]));
  json_stream_end_container(stream, ']');
}

static void write_limit_violations(struct json_stream* stream, json_t* objects, const GPtrArray* violations)
{
  json_stream_begin_container(stream, "limits", '[');
  for (guint i = 0; i < violations->len; i++)
    json_stream_write_value(stream, nullptr, encode_limit_violation(objects, violations->pdata[i]));
  json_stream_end_container(stream, ']');
}

static json_t* encode_unchecked_counts(const struct run_result* run)
{
  json_t* counts = json_object();
  for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
    if (run->unchecked_counts[kind] != 0)
      json_object_set_new(counts, kinds[kind].name, encode_count(run->unchecked_counts[kind]));
  }
  return counts;
}

static json_t* encode_peaks(const struct run_result* run)
{
  json_t* peaks = json_object();
  for (enum kind kind = 0; run->peaks != nullptr && kind < HANDLE_KIND_COUNT; kind++) {
    json_auto_t* by_rank = json_array();
    bool is_used = false;
    for (int rank = 0; rank < run->base.rank_count; rank++) {
      json_array_append_new(by_rank, json_integer(run->peaks[rank][kind]));
      is_used |= run->peaks[rank][kind] != 0;
    }
    if (is_used)
      json_object_set(peaks, kinds[kind].name, by_rank);
  }
  return peaks;
}

static json_t* encode_timeline(const struct timeline* timeline)
{
  json_t* by_kind = json_object();
  for (enum kind kind = 0; kind < HANDLE_KIND_COUNT; kind++) {
    if (timeline_get_peak(timeline, kind) == 0)
      continue;
    json_t* steps = json_array();
    for (const struct timeline_step* step = timeline->steps; step < timeline->steps + timeline->step_count; step++)
      json_array_append_new(steps, json_pack("[oo]", encode_count(step->max[kind]), encode_count(step->last[kind])));
    json_object_set_new(by_kind, kinds[kind].name, steps);
  }
  return json_pack("{sf si so}", "step_width", timeline->step_width, "steps", timeline->step_count, "live", by_kind);
}

static json_t* encode_heap(json_t* objects, const struct heap_usage* heap)
{
  if (heap == nullptr)
    return json_null();
  json_t* object =
      json_pack("{so so so so so so so}", "bytes", encode_count(heap->bytes), "calls", encode_count(heap->calls),
                "shared_bytes", encode_count(heap->folded_bytes), "shared_calls", encode_count(heap->folded_calls),
                "largest", encode_count(heap->largest), "largest_calls", encode_count(heap->largest_calls),
                "largest_stack", encode_stack(objects, heap->largest_trace));
  if (heap->unlisted_blocks != 0) {
    json_object_set_new(object, "unlisted_blocks", encode_count(heap->unlisted_blocks));
    json_object_set_new(object, "unlisted_bytes", encode_count(heap->unlisted_bytes));
  }
  return object;
}

/* In a merge, the positions are those of one run, and each lists the runs of that run's failure group. */
static void write_positions(struct json_stream* stream, json_t* objects, const struct result* result)
{
  const struct merged_result* merged = result_cast_to_merge(result);
  g_autoptr(GPtrArray) groups = failure_groups_build(merged);
  const GArray* seen_in = nullptr;
  for (guint i = 0; i < groups->len; i++) {
    if (failure_group_get_first_run(merged, groups->pdata[i])->base.positions == result->positions)
      seen_in = groups->pdata[i];
  }
  json_stream_begin_container(stream, "stuck", '[');
  for (guint i = 0; i < result->positions->len; i++) {
    const struct rank_position* position = result->positions->pdata[i];
    json_t* object = json_object();
    add_rank_fields(object, position->trace->call, position->ranks->len, position->ranks, true);
    add_stack_fields(objects, object, position->trace, &position->first);
    json_stream_write_value(
        stream, nullptr,
        seen_in != nullptr ? add_run_fields(object, seen_in, failure_group_get_first_run(merged, seen_in)) : object);
  }
  json_stream_end_container(stream, ']');
}

static json_t* encode_dependencies(const GArray* dependencies)
{
  json_t* array = json_array();
  for (guint i = 0; i < dependencies->len; i++) {
    struct wait_dependency dependency = g_array_index(dependencies, struct wait_dependency, i);
    json_array_append_new(array, json_pack("{si si}", "rank", dependency.rank, "waits_for", dependency.awaited_rank));
  }
  return array;
}

static void write_termination(struct json_stream* stream, json_t* objects, const struct result* result,
                              const struct run_result* run)
{
  json_stream_write_value(stream, "time", json_real(run->time));
  json_stream_write_value(stream, "cause", json_encode_text(result->cause));
  json_stream_write_value(stream, "error_class", json_encode_text(result->error_class));
  json_stream_write_value(stream, "reason", json_encode_text(result->reason));
  if (result->unsupported_calls->len != 0)
    json_stream_write_value(stream, "unsupported", encode_texts(result->unsupported_calls));
  json_stream_write_value(stream, "initialized", json_boolean(result->is_mpi_initialized));
  write_positions(stream, objects, result);
  if (result->dependencies->len != 0)
    json_stream_write_value(stream, "waits", encode_dependencies(result->dependencies));
  if (result->exit_status != 0)
    json_stream_write_value(stream, "exit_status", json_integer(result->exit_status));
  json_stream_write_value(stream, "held", encode_unchecked_counts(run));
  json_stream_write_value(stream, "unfinished_ranks", encode_ranks(run->unfinished_ranks));
  json_stream_write_value(stream, "unfinalized_ranks", encode_ranks(run->unfinalized_ranks));
}

/* The schema requires the fields of a run in a merge too. There, `run` is an empty run that supplies their defaults. */
static void write_common_fields(struct json_stream* stream, const struct result* result, const struct run_result* run)
{
  const struct merged_result* merged = result_cast_to_merge(result);
  json_t* objects = json_object();
  json_stream_write_value(stream, "schema", json_integer(1));
  json_stream_write_value(stream, "ranks", json_integer(result->rank_count));
  json_stream_write_value(stream, "end", json_string(termination_kind_names[result->end]));
  json_stream_write_value(stream, "suppressed", encode_count(result_get_suppressed_count(result)));
  write_findings(stream, objects, "findings", result->findings, merged);
  write_termination(stream, objects, result, run);
  json_stream_write_value(stream, "command", encode_texts(run->command));
  if (result->directory != nullptr)
    json_stream_write_value(stream, "directory", json_encode_text(result->directory));
  if (run->launch.argv->len != 0)
    json_stream_write_value(stream, "launch", encode_launch(&run->launch));
  json_stream_write_value(stream, "schedule", json_integer(run->schedule));
  if (run->instances->len != 0)
    json_stream_write_value(stream, "instances", encode_instances(run->instances));
  json_stream_write_value(stream, "watched", json_boolean(result->is_watched));
  json_stream_write_value(stream, "peaks", encode_peaks(run));
  if (run->timeline != nullptr)
    json_stream_write_value(stream, "timeline", encode_timeline(run->timeline));
  write_limit_violations(stream, objects, result->limit_violations);
  json_stream_write_value(stream, "suppressions_file", json_encode_text(result->rules_path));
  write_rules(stream, result->rules);
  write_findings(stream, objects, "suppressed_findings", result->suppressed_findings, merged);
  json_stream_write_value(stream, "heap", encode_heap(objects, run->heap));
  json_stream_write_value(stream, "notes", encode_texts(result->remarks));
  json_stream_write_value(stream, "unreadable_objects", json_boolean(result->has_unreadable_object));
  json_stream_write_value(stream, "objects", objects);
}

static void write_failure_groups(struct json_stream* stream, const struct merged_result* merged)
{
  g_autoptr(GPtrArray) groups = failure_groups_build(merged);
  json_stream_begin_container(stream, "endings", '[');
  for (guint i = 0; i < groups->len; i++) {
    const struct run_result* run = failure_group_get_first_run(merged, groups->pdata[i]);
    json_stream_write_value(
        stream, nullptr,
        add_run_fields(json_pack("{ss}", "end", termination_kind_names[run->base.end]), groups->pdata[i], run));
  }
  json_stream_end_container(stream, ']');
}

static void write_runs(struct json_stream* stream, const struct merged_result* merged)
{
  write_failure_groups(stream, merged);
  json_stream_write_value(stream, "unreadable_reports", encode_texts(merged->unreadable));
  json_stream_write_value(stream, "unchecked_runs", encode_texts(merged->unchecked_runs));
  json_stream_begin_container(stream, "runs", '[');
  for (guint i = 0; i < merged->runs->len; i++) {
    const struct run_result* run = merged->runs->pdata[i];
    json_stream_begin_container(stream, nullptr, '{');
    json_stream_write_value(stream, "file", json_encode_text(run->file));
    json_stream_write_value(stream, "id", json_encode_text(run->id));
    json_stream_write_value(stream, "replay", json_encode_text(run->replay));
    write_common_fields(stream, &run->base, run);
    json_stream_end_container(stream, '}');
  }
  json_stream_end_container(stream, ']');
}

void write_json_report(const struct result* result, FILE* file)
{
  struct json_stream stream = {file};
  json_stream_begin_container(&stream, nullptr, '{');
  if (result->is_merge) {
    struct run_result empty_run;
    run_result_init(&empty_run);
    write_common_fields(&stream, result, &empty_run);
    run_result_destroy(&empty_run);
    write_runs(&stream, result_cast_to_merge(result));
  } else {
    write_common_fields(&stream, result, result_cast_to_run(result));
  }
  json_stream_end_container(&stream, '}');
}
