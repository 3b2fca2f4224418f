#include "report/formats/text_report.h"

#include "common/errors.h"
#include "report/formats/failure_groups.h"
#include "report/formats/format.h"
#include "report/formats/format_finding.h"
#include "report/formats/format_run.h"
#include "report/formats/source_lines.h"
#include "report/formats/summary.h"
#include "report/model/finding_sums.h"

#include <string.h>
#include <unistd.h>

enum { MIN_LISTED_POSITIONS = 20, MAX_ALIGNED_NAME_WIDTH = 40, MAX_SOURCE_LINE_LENGTH = 240, MAX_LISTED_RUNS = 5 };

enum style { STYLE_PLAIN, STYLE_BOLD, STYLE_ERROR, STYLE_SUCCESS, STYLE_FAINT };

void text_report_set_printer(void (*print_message)(const char* text))
{
  format_state.print_message = print_message;
}

/* One message, which may have several lines. */
struct message {
  GString* text;
  bool is_coloured;
};

static struct message message_new(void)
{
  const char* no_color = g_getenv("NO_COLOR");
  bool is_coloured =
      isatty(STDERR_FILENO) && (no_color == nullptr || *no_color == '\0') && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
  return (struct message){g_string_new(nullptr), is_coloured};
}

static void flush_message(struct message message)
{
  if (message.text->len != 0)
    format_state.print_message(message.text->str);
  g_string_free(message.text, TRUE);
}

[[gnu::format(printf, 3, 4)]] static void append_text(struct message message, enum style style, const char* format, ...)
{
  static const char* const codes[] = {
      [STYLE_BOLD] = "1", [STYLE_ERROR] = "1;31", [STYLE_SUCCESS] = "32", [STYLE_FAINT] = "2"};
  va_list arguments;
  va_start(arguments, format);
  g_autofree char* text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char* escaped = escape_unprintable(text);
  if (message.is_coloured && style != STYLE_PLAIN)
    g_string_append_printf(message.text, "\033[%sm%s\033[0m", codes[style], escaped);
  else
    g_string_append(message.text, escaped);
}

static void append_newline(struct message message)
{
  g_string_append_c(message.text, '\n');
}

static void append_stack(struct message message, const struct trace* trace)
{
  int width = 0;
  for (uint32_t i = 0; i < trace->length; i++)
    width = MAX(width, (int)strlen(format_function_name(&trace->frames[i])));
  for (uint32_t i = 0; i < trace->length; i++) {
    const struct frame* frame = &trace->frames[i];
    g_autofree char* location = format_source_location(frame);
    append_newline(message);
    append_text(message, STYLE_FAINT, "    %s ", i == 0 ? "in" : "by");
    append_text(message, STYLE_PLAIN, "%-*s  %s", MIN(width, MAX_ALIGNED_NAME_WIDTH), format_function_name(frame),
                location);
    if (frame->is_caller)
      append_text(message, STYLE_FAINT, "  (or a function that this line calls: a tail call leaves no frame)");
  }
}

static void append_headline(struct message message, const struct trace* trace, const char* label, const char* headline)
{
  const struct frame* frame = trace->length == 0 ? nullptr : trace->frames;
  g_autofree char* location = frame == nullptr ? g_strdup("(no frame)") : format_source_location(frame);
  append_text(message, STYLE_BOLD, "%s: ", location);
  append_text(message, STYLE_ERROR, "%s: ", label);
  append_text(message, STYLE_BOLD, "%s", headline);
}

static void append_source_line(struct message message, const struct trace* trace)
{
  g_autofree char* source = trace->length == 0
                                ? nullptr
                                : source_lines_format_line(trace->frames, trace->frames->line, MAX_SOURCE_LINE_LENGTH);
  if (source != nullptr) {
    append_newline(message);
    append_text(message, STYLE_FAINT, "%5d | ", trace->frames->line);
    append_text(message, STYLE_PLAIN, "%s", source);
  }
}

static void append_call(struct message message, const struct trace* trace)
{
  append_source_line(message, trace);
  append_stack(message, trace);
}

static void append_field(struct message message, enum style style, const char* name, const char* value)
{
  append_newline(message);
  append_text(message, style, "  %s:", name);
  append_text(message, STYLE_PLAIN, " %s", value);
}

static void append_item_details(struct message message, const struct item* item)
{
  g_autofree char* first = format_first_item(item);
  append_field(message, STYLE_PLAIN, "first", first);
  for (enum relation relation = 0; relation < RELATION_COUNT; relation++) {
    if (item->related[relation] == nullptr)
      continue;
    g_autofree char* description = format_relation(item, relation);
    append_newline(message);
    append_text(message, STYLE_PLAIN, "  %s%s", description, relation_is_advice(relation) ? "" : ":");
    if (!relation_is_advice(relation))
      append_stack(message, item->related[relation]);
  }
}

static void append_line_stacks(struct message message, const struct merged_result* merged, const struct finding* line)
{
  for (guint i = 0; i < MIN(line->parts->len, MAX_STACKS_PER_LINE); i++) {
    const struct finding* stack = line->parts->pdata[i];
    g_autofree char* title = format_stack_title(merged, line, i);
    append_newline(message);
    append_text(message, STYLE_BOLD, "  %s:", title);
    append_stack(message, stack->trace);
    append_item_details(message, &stack->first);
    if (strcmp(format_fix(stack), format_fix(line->parts->pdata[0])) != 0)
      append_field(message, STYLE_SUCCESS, "fix for this stack", format_fix(stack));
  }
  g_autofree char* hidden = format_hidden_stacks(line);
  if (hidden != nullptr) {
    append_newline(message);
    append_text(message, STYLE_FAINT, "  (%s)", hidden);
  }
}

/* `merged` is nullptr unless `finding` belongs to a merge. */
static void append_finding(struct message message, const struct merged_result* merged, const struct finding* finding)
{
  const struct finding* largest_part = finding->parts != nullptr ? finding->parts->pdata[0] : finding;
  g_autofree char* headline = format_headline(finding);
  g_autofree char* growth = format_growth(finding);
  append_headline(message, largest_part->trace, format_label(finding), headline);
  append_source_line(message, largest_part->trace);
  if (finding->parts != nullptr && finding->parts->len > 1) {
    append_line_stacks(message, merged, finding);
  } else {
    append_stack(message, largest_part->trace);
    append_item_details(message, &largest_part->first);
  }
  g_autofree char* reachability = format_reachability(finding);
  if (reachability != nullptr) {
    append_newline(message);
    append_text(message, STYLE_PLAIN, "  %s", reachability);
  }
  if (!finding->is_printed && kinds[finding->kind].family != FAMILY_MISUSE)
    append_field(message, STYLE_PLAIN, "growth", growth);
  append_field(message, STYLE_SUCCESS, "fix", format_fix(largest_part));
  if (merged != nullptr) {
    g_autofree char* runs = format_runs(merged, finding->seen_in, MAX_LISTED_RUNS);
    append_field(message, STYLE_PLAIN, "seen in", runs);
    append_field(message, STYLE_PLAIN, "replay", merged_result_get_replay_command(merged, finding));
  }
}

char* text_report_format_finding(const struct finding* finding)
{
  struct message message = {g_string_new(nullptr), false};
  append_finding(message, nullptr, finding);
  return g_string_free(message.text, FALSE);
}

void text_report_print_finding(const struct finding* finding)
{
  struct message message = message_new();
  append_finding(message, nullptr, finding);
  flush_message(message);
}

void text_report_print_limit_violation(const struct limit_violation* violation)
{
  struct message message = message_new();
  g_autofree char* headline = format_limit_violation(violation);
  append_headline(message, violation->largest_source->trace, "warning", headline);
  append_call(message, violation->largest_source->trace);
  flush_message(message);
}

static void print_lines(const struct result* result, void (*add_lines)(const struct result*, GPtrArray*),
                        enum style style)
{
  g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
  add_lines(result, lines);
  for (guint i = 0; i < lines->len; i++) {
    struct message message = message_new();
    append_text(message, style, "%s", (const char*)lines->pdata[i]);
    flush_message(message);
  }
}

static void append_position(struct message message, const struct result* result, const struct rank_position* position)
{
  g_autofree char* headline = format_position(position, result->end);
  append_headline(message, position->trace, termination_kind_names[result->end], headline);
  append_call(message, position->trace);
  if (position->first.type == ITEM_TRANSFER)
    append_item_details(message, &position->first);
}

static void append_printed_finding(struct message message, const struct finding* finding)
{
  g_autofree char* headline = format_headline(finding);
  append_headline(message, finding->trace, format_label(finding), headline);
  append_text(message, STYLE_FAINT, " (shown above)");
}

/* The report starts each location on a new line, after the log's prefix, because editors match FILE:LINE there. */
static struct message begin_location(void)
{
  struct message message = message_new();
  append_newline(message);
  return message;
}

static void print_omitted_count(guint location_count, guint max_listed)
{
  if (location_count <= max_listed)
    return;
  struct message message = message_new();
  g_autofree char* hidden = format_count(location_count - max_listed, "more location is", "more locations are");
  if (max_listed == 0)
    append_text(message, STYLE_PLAIN, "HINT: list the n largest locations with --cfg=smpi/list-leaks:n");
  else
    append_text(message, STYLE_PLAIN, "(%s hidden: list all with --cfg=smpi/list-leaks:%u)", hidden, location_count);
  flush_message(message);
}

static void print_findings(const struct result* result, guint max_listed)
{
  g_autoptr(GPtrArray) lines = findings_sum_by_line(result->findings);
  for (guint i = 0; i < MIN(lines->len, max_listed); i++) {
    const struct finding* line = lines->pdata[i];
    struct message message = begin_location();
    if (line->is_printed)
      append_printed_finding(message, line);
    else
      append_finding(message, result_cast_to_merge(result), line);
    flush_message(message);
  }
  print_omitted_count(lines->len, max_listed);
}

static void print_positions(const struct result* run, guint max_listed)
{
  max_listed = MAX(max_listed, MIN_LISTED_POSITIONS);
  for (guint i = 0; i < MIN(run->positions->len, max_listed); i++) {
    struct message message = begin_location();
    append_position(message, run, run->positions->pdata[i]);
    flush_message(message);
  }
  print_omitted_count(run->positions->len, max_listed);
}

/* Also prints the limit violations, which a single run prints when they occur. */
static void print_failure_groups(const struct merged_result* merged, guint max_listed)
{
  g_autoptr(GPtrArray) groups = failure_groups_build(merged);
  for (guint i = 0, listed_count = 0; i < groups->len; i++) {
    const GArray* seen_in = groups->pdata[i];
    const struct run_result* run = failure_group_get_first_run(merged, seen_in);
    print_lines(&run->base, summary_add_termination, STYLE_ERROR);
    struct message message = message_new();
    g_autofree char* runs = format_runs(merged, seen_in, MAX_LISTED_RUNS);
    append_text(message, STYLE_PLAIN, "  seen in: %s", runs);
    append_newline(message);
    append_text(message, STYLE_PLAIN, "  replay: %s", run->replay);
    flush_message(message);
    if (run->base.positions->len != 0 && listed_count++ < MAX(max_listed, 1)) {
      print_positions(&run->base, max_listed);
      format_state.print_message("");
    }
  }
  for (guint i = 0; i < merged->base.limit_violations->len; i++)
    text_report_print_limit_violation(merged->base.limit_violations->pdata[i]);
}

void text_report_print_result(const struct result* result, guint max_listed)
{
  print_lines(result, summary_add_runs, STYLE_PLAIN);
  print_lines(result, summary_add_termination, STYLE_ERROR);
  if (result->is_merge)
    print_failure_groups(result_cast_to_merge(result), max_listed);
  else
    print_positions(result, max_listed);
  print_lines(result, summary_add_totals, result->findings->len == 0 ? STYLE_SUCCESS : STYLE_ERROR);
  print_findings(result, max_listed);
  if (summary_has_missing_lines(result) && (max_listed != 0 || result->positions->len != 0))
    format_state.print_message("HINT: compile with -g to see files and lines");
  print_lines(result, summary_add_remarks, STYLE_PLAIN);
}
