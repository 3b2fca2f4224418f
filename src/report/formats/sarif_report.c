/* The SARIF 2.1.0 report. GitHub rejects the whole file for one location that has no file and line, so only `stacks`,
 * which it does not read, may contain such a location. */
#include "report/formats/failure_groups.h"
#include "report/formats/format.h"
#include "report/formats/format_finding.h"
#include "report/formats/format_path.h"
#include "report/formats/format_run.h"
#include "report/formats/json_values.h"
#include "report/formats/report_writers.h"
#include "report/formats/summary.h"
#include "report/model/finding_sums.h"
#include "report/model/merged_result.h"

#include <string.h>

/* GitHub rejects a file with more results. */
enum { MAX_RESULT_COUNT = 25000 };

enum { MAX_LISTED_RUNS = 5 };

/* Escapes brackets, which would form a link, and braces, which would form a placeholder. Frees `plain_text`. */
static void append_escaped(GString* text, char* plain_text)
{
  for (const char* cursor = plain_text; *cursor != '\0'; cursor++) {
    if (strchr("[]\\", *cursor) != nullptr)
      g_string_append_c(text, '\\');
    else if (strchr("{}", *cursor) != nullptr)
      g_string_append_c(text, *cursor);
    g_string_append_c(text, *cursor);
  }
  g_free(plain_text);
}

/* Frees `text`. */
static json_t* encode_escaped_message(GString* text)
{
  return json_pack("{so}", "text", json_encode_owned_text(g_string_free(text, FALSE)));
}

/* Frees `plain_text`. */
static json_t* encode_message(char* plain_text)
{
  GString* text = g_string_new(nullptr);
  append_escaped(text, plain_text);
  return encode_escaped_message(text);
}

static json_t* encode_uri(const char* path)
{
  g_autofree char* escaped = g_uri_escape_string(path, "/", FALSE);
  return json_sprintf("%s%s", g_path_is_absolute(path) ? "file://" : "", escaped);
}

static const char* get_function_or_object(const struct frame* frame)
{
  return frame->function != nullptr ? format_function_name(frame) : frame->object;
}

static bool has_line(const struct frame* frame)
{
  return frame->file != nullptr && frame->line > 0;
}

/* Returns the innermost frame that has a source line, or nullptr. */
static const struct frame* find_frame_with_line(const struct trace* trace)
{
  for (uint32_t i = 0; i < trace->length; i++) {
    if (has_line(&trace->frames[i]))
      return &trace->frames[i];
  }
  return nullptr;
}

static json_t* encode_physical_location(const char* path, int line)
{
  return json_pack("{s{so ss*} s{si}}", "artifactLocation", "uri", encode_uri(path), "uriBaseId",
                   g_path_is_absolute(path) ? nullptr : "SRCROOT", "region", "startLine", line);
}

static json_t* encode_location(const struct frame* frame)
{
  json_t* location = json_object();
  if (has_line(frame))
    json_object_set_new(location, "physicalLocation",
                        encode_physical_location(format_relative_path(frame->file), frame->line));
  if (frame->function != nullptr)
    json_object_set_new(location, "logicalLocations",
                        json_pack("[{so ss}]", "fullyQualifiedName", json_encode_text(format_function_name(frame)),
                                  "kind", "function"));
  return location;
}

/* Frees `title`. */
static json_t* encode_titled_location(const struct frame* frame, char* title)
{
  json_t* location = encode_location(frame);
  json_object_set_new(location, "message", encode_message(title));
  return location;
}

/* If no frame has a source line, uses line 1 of the binary: GitHub accepts a file that is not in the repository. */
static json_t* encode_result_location(const struct trace* trace)
{
  const struct frame* nearest = find_frame_with_line(trace);
  if (nearest != nullptr)
    return encode_location(nearest);
  const struct frame* frame = trace->length > 0 ? trace->frames : &(struct frame){.object = "unknown-location"};
  json_t* location = encode_location(frame);
  json_object_set_new(location, "physicalLocation", encode_physical_location(frame->object, 1));
  return location;
}

/* Appends how the result's location differs from the line of the call, if it does. */
static void append_location_caveat(GString* text, const struct trace* trace)
{
  const struct frame* nearest = find_frame_with_line(trace);
  if (trace->length == 0) {
    g_string_append(text, " The call left no stack, so its location is unknown.");
  } else if (nearest != trace->frames) {
    const struct frame* frame = trace->frames;
    append_escaped(text, g_strdup_printf(" The call, in %s, has no source line", get_function_or_object(frame)));
    g_string_append(text, nearest != nullptr ? ", so the location is the nearest caller that has one."
                                             : ", so the location is its binary; build with -g.");
  } else if (nearest->is_caller) {
    g_string_append(text, " The call may be in a function that this line calls: a tail call leaves no frame.");
  }
}

/* Adds a flow of the frames that have a source line, outermost first. SARIF does not allow an empty flow. */
static void add_code_flow(json_t* flows, const struct trace* trace)
{
  if (find_frame_with_line(trace) == nullptr)
    return;
  json_t* steps = json_array();
  for (uint32_t i = trace->length; i-- > 0;) {
    const struct frame* frame = &trace->frames[i];
    if (!has_line(frame))
      continue;
    const char* function = get_function_or_object(frame);
    char* title = i == 0 && !frame->is_caller ? g_strdup_printf("%s in %s", trace->call, function)
                                              : g_strdup_printf("in %s", function);
    json_array_append_new(steps, json_pack("{so}", "location", encode_titled_location(frame, title)));
  }
  json_array_append_new(flows, json_pack("{s[{so}]}", "threadFlows", "locations", steps));
}

/* Adds a sentence on a related stack. If the stack has a line, the sentence links to a new entry of `locations`. */
static void append_related(GString* text, json_t* locations, const struct item* item, enum relation relation)
{
  const struct trace* trace = item->related[relation];
  const struct frame* nearest = find_frame_with_line(trace);
  g_autofree char* plain_text = format_relation(item, relation);
  g_string_append(text, " Related: ");
  if (nearest == nullptr) {
    append_escaped(text, g_strdup_printf("%s (no source line).", plain_text));
    return;
  }
  const char* caveat = "";
  if (nearest != trace->frames)
    caveat = " (the nearest caller with a source line)";
  else if (nearest->is_caller)
    caveat = " (or a function that this line calls)";
  int id = (int)json_array_size(locations) + 1;
  json_t* location = encode_titled_location(nearest, g_strconcat(plain_text, caveat, nullptr));
  json_object_set_new(location, "id", json_integer(id));
  json_array_append_new(locations, location);
  g_string_append_c(text, '[');
  append_escaped(text, g_strdup(plain_text));
  g_string_append_printf(text, "](%d)%s.", id, caveat);
}

static json_t* encode_stack(const struct trace* trace, char* title)
{
  json_t* frames = json_array();
  for (uint32_t i = 0; i < trace->length; i++)
    json_array_append_new(frames, json_pack("{so so}", "location", encode_location(&trace->frames[i]), "module",
                                            json_encode_text(trace->frames[i].object)));
  return json_pack("{so so}", "message", encode_message(title), "frames", frames);
}

static bool is_error(const struct finding* finding)
{
  return kinds[finding->kind].family > FAMILY_HEAP;
}

/* Returns the fingerprint of one of the stacks of `line`, so that an existing alert on that stack persists. The choice
 * does not depend on counts, which vary. */
static const char* get_line_fingerprint(const struct finding* line)
{
  const char* min_fingerprint = nullptr;
  for (guint i = 0; i < line->parts->len; i++) {
    const char* fingerprint = ((const struct finding*)line->parts->pdata[i])->fingerprint;
    min_fingerprint =
        min_fingerprint == nullptr || g_strcmp0(fingerprint, min_fingerprint) < 0 ? fingerprint : min_fingerprint;
  }
  return min_fingerprint;
}

static GString* format_line_message(const struct merged_result* merged, const struct finding* line)
{
  const struct finding* largest_part = line->parts->pdata[0];
  g_autofree char* headline = format_headline(line);
  g_autofree char* first = format_first_item(&largest_part->first);
  GString* text = g_string_new(nullptr);
  append_escaped(text, g_strdup_printf("%s: %s. First: %s. Fix: %s.", format_label(line), headline, first,
                                       format_fix(largest_part)));
  g_autofree char* reachability = format_reachability(line);
  if (reachability != nullptr)
    append_escaped(text, g_strdup_printf(" Reachability: %s.", reachability));
  if (line->parts->len > 1)
    g_string_append_printf(text, " %u stacks share this location.", line->parts->len);
  append_location_caveat(text, largest_part->trace);
  if (merged != nullptr) {
    g_autofree char* runs = format_runs(merged, line->seen_in, MAX_LISTED_RUNS);
    append_escaped(text, g_strdup_printf(" Seen in %s.", runs));
  }
  return text;
}

static json_t* encode_line_properties(const struct merged_result* merged, const struct finding* line)
{
  if (merged == nullptr)
    return nullptr;
  return json_pack("{si so}", "seen_in", (int)line->seen_in->len, "replay",
                   json_encode_text(merged_result_get_replay_command(merged, line)));
}

static json_t* encode_result(const struct merged_result* merged, const struct finding* line)
{
  const struct finding* largest_part = line->parts->pdata[0];
  GString* text = format_line_message(merged, line);
  json_t* stacks = json_array();
  json_auto_t* flows = json_array();
  for (guint i = 0; i < MIN(line->parts->len, MAX_STACKS_PER_LINE); i++) {
    const struct trace* trace = ((const struct finding*)line->parts->pdata[i])->trace;
    json_array_append_new(stacks, encode_stack(trace, line->parts->len > 1 ? format_stack_title(merged, line, i)
                                                                           : g_strdup(trace->call)));
    add_code_flow(flows, trace);
  }
  json_t* related = json_array();
  for (enum relation relation = 0; relation < RELATION_COUNT; relation++) {
    if (largest_part->first.related[relation] == nullptr)
      continue;
    json_array_append_new(
        stacks, encode_stack(largest_part->first.related[relation], format_relation(&largest_part->first, relation)));
    append_related(text, related, &largest_part->first, relation);
  }
  return json_pack("{ss si ss so s[o] sO* so so s{ss*} sI so*}", "ruleId", kinds[line->kind].name, "ruleIndex",
                   line->kind, "level", is_error(line) ? "error" : "warning", "message", encode_escaped_message(text),
                   "locations", encode_result_location(largest_part->trace), "codeFlows",
                   json_array_size(flows) != 0 ? flows : nullptr, "relatedLocations", related, "stacks", stacks,
                   "partialFingerprints", "smpiLeaks/v1", get_line_fingerprint(line), "occurrenceCount",
                   (json_int_t)line->count, "properties", encode_line_properties(merged, line));
}

/* Writes in the order of `findings`. Above MAX_RESULT_COUNT, warnings are omitted before errors. */
static void write_results(const struct merged_result* merged, const GPtrArray* findings, struct json_stream* stream)
{
  guint error_count = 0;
  for (guint i = 0; i < findings->len; i++)
    error_count += is_error(findings->pdata[i]);
  guint error_capacity = MIN(error_count, MAX_RESULT_COUNT);
  guint warning_capacity = MAX_RESULT_COUNT - error_capacity;

  for (guint i = 0; i < findings->len; i++) {
    const struct finding* finding = findings->pdata[i];
    guint* capacity = is_error(finding) ? &error_capacity : &warning_capacity;
    if (*capacity == 0)
      continue;
    --*capacity;
    json_stream_write_value(stream, nullptr, encode_result(merged, finding));
  }
}

static json_t* encode_driver(void)
{
  json_t* rules = json_array();
  for (const struct kind_row* kind = kinds; kind < kinds + KIND_COUNT; kind++) {
    char* title = g_strconcat(kind->family <= FAMILY_HEAP ? "leaked " : "", kind->singular, nullptr);
    json_array_append_new(rules,
                          json_pack("{ss so s{ss} s{ss}}", "id", kind->name, "shortDescription", encode_message(title),
                                    "fullDescription", "text", kind->why, "help", "text", kind->fix));
  }
  return json_pack("{ss ss so}", "name", "smpi-leaks", "version", SMPI_LEAKS_VERSION, "rules", rules);
}

static json_t* encode_position_notification(const struct rank_position* position, enum termination_kind end)
{
  const struct frame* nearest = find_frame_with_line(position->trace);
  GString* text = g_string_new(nullptr);
  append_escaped(text, format_position(position, end));
  if (nearest != nullptr && nearest != position->trace->frames)
    g_string_append(text, " (the location is the nearest caller with a source line)");
  return json_pack("{ss so so}", "level", "error", "message", encode_escaped_message(text), "locations",
                   nearest != nullptr ? json_pack("[o]", encode_location(nearest)) : json_array());
}

/* Frees `lines`. */
static void add_warnings(json_t* notifications, GPtrArray* lines)
{
  for (guint i = 0; i < lines->len; i++)
    json_array_append_new(notifications,
                          json_pack("{ss so}", "level", "warning", "message", encode_message(lines->pdata[i])));
  g_ptr_array_unref(lines);
}

static void add_termination(const struct result* result, json_t* notifications)
{
  GPtrArray* lines = g_ptr_array_new();
  summary_add_termination(result, lines);
  add_warnings(notifications, lines);
  for (guint i = 0; !result->is_merge && i < result->positions->len; i++)
    json_array_append_new(notifications, encode_position_notification(result->positions->pdata[i], result->end));
}

static bool is_fully_checked(const struct result* result)
{
  const struct merged_result* merged = result_cast_to_merge(result);
  bool is_complete =
      !termination_kind_is_abnormal(result->end) && (merged == nullptr || !merged_result_has_missing_runs(merged));
  for (guint i = 0; merged != nullptr && i < merged->runs->len; i++)
    is_complete &= !termination_kind_is_abnormal(((const struct run_result*)merged->runs->pdata[i])->base.end);
  return is_complete;
}

static json_t* encode_invocation(const struct result* result, guint result_count)
{
  json_t* notifications = json_array();
  add_termination(result, notifications);
  const struct merged_result* merged = result_cast_to_merge(result);
  g_autoptr(GPtrArray) groups = failure_groups_build(merged);
  for (guint i = 0; i < groups->len; i++)
    add_termination(&failure_group_get_first_run(merged, groups->pdata[i])->base, notifications);
  GPtrArray* lines = g_ptr_array_new();
  if (result_count > MAX_RESULT_COUNT)
    g_ptr_array_add(lines, g_strdup_printf("Only %d of %u findings are listed, the maximum that GitHub accepts. "
                                           "The JSON report has them all.",
                                           MAX_RESULT_COUNT, result_count));
  add_warnings(notifications, lines);
  return json_pack("{sb so s{ss}}", "executionSuccessful", is_fully_checked(result), "toolExecutionNotifications",
                   notifications, "properties", "end", termination_kind_names[result->end]);
}

void write_sarif_report(const struct result* result, FILE* file)
{
  g_autoptr(GPtrArray) lines = findings_sum_by_line(result->findings);
  struct json_stream stream = {file};
  json_stream_begin_container(&stream, nullptr, '{');
  json_stream_write_value(&stream, "$schema", json_string("https://json.schemastore.org/sarif-2.1.0.json"));
  json_stream_write_value(&stream, "version", json_string("2.1.0"));
  json_stream_begin_container(&stream, "runs", '[');
  json_stream_begin_container(&stream, nullptr, '{');
  json_stream_write_value(&stream, "tool", json_pack("{so}", "driver", encode_driver()));
  json_stream_write_value(&stream, "originalUriBaseIds",
                          json_pack("{s{so}}", "SRCROOT", "uri", encode_uri(format_state.working_directory)));
  json_stream_write_value(&stream, "invocations", json_pack("[o]", encode_invocation(result, lines->len)));
  json_stream_begin_container(&stream, "results", '[');
  write_results(result_cast_to_merge(result), lines, &stream);
  json_stream_end_container(&stream, ']');
  json_stream_end_container(&stream, '}');
  json_stream_end_container(&stream, ']');
  json_stream_end_container(&stream, '}');
}
