/* The HTML report: one file, with no script and no reference to anything outside it. */
#include "common/errors.h"
#include "report/formats/failure_groups.h"
#include "report/formats/format.h"
#include "report/formats/format_finding.h"
#include "report/formats/format_rank.h"
#include "report/formats/format_run.h"
#include "report/formats/html_plot.h"
#include "report/formats/report_writers.h"
#include "report/formats/source_lines.h"
#include "report/formats/summary.h"
#include "report/model/finding_sums.h"

#include <string.h>

/* Only generated code exceeds MAX_SOURCE_LINE_LENGTH, and each finding would repeat such a line. */
enum { CONTEXT_LINE_COUNT = 3, MAX_SOURCE_LINE_LENGTH = 4000, MAX_LISTED_RUNS = 50 };

static const char style[] = {
#embed "page.css" suffix(, 0)
};

/* Escapes `text`, but not `prefix` or `suffix`. All text from the user must be written through this function. */
static void write_text(FILE* file, const char* prefix, const char* text, const char* suffix)
{
  g_autofree char* printable_text = escape_unprintable(text);
  g_autofree char* escaped = g_markup_escape_text(printable_text, -1);
  fprintf(file, "%s%s%s", prefix, escaped, suffix);
}

/* Frees `text`. */
static void write_owned_text(FILE* file, const char* prefix, char* text, const char* suffix)
{
  write_text(file, prefix, text, suffix);
  g_free(text);
}

static void write_source_excerpt(FILE* file, const struct trace* trace)
{
  const struct frame* frame = trace->frames;
  g_autofree char* call_line =
      trace->length == 0 ? nullptr : source_lines_format_line(frame, frame->line, MAX_SOURCE_LINE_LENGTH);
  if (call_line == nullptr)
    return;
  fputs("<pre tabindex=\"0\"><code>", file);
  for (int line_number = frame->line - CONTEXT_LINE_COUNT; line_number <= frame->line + CONTEXT_LINE_COUNT;
       line_number++) {
    char* line = source_lines_format_line(frame, line_number, MAX_SOURCE_LINE_LENGTH);
    if (line == nullptr)
      continue;
    fprintf(file, "<%s><i>%4d  </i>", line_number == frame->line ? "mark" : "span", line_number);
    write_owned_text(file, "", line, line_number == frame->line ? "</mark>" : "</span>");
  }
  fputs("</code></pre>\n", file);
}

static void write_stack(FILE* file, const struct trace* trace)
{
  fputs("<ol>", file);
  for (const struct frame* frame = trace->frames; frame < trace->frames + trace->length; frame++) {
    write_text(file, "<li><code>", format_function_name(frame), "</code> ");
    write_owned_text(file, "<span class=\"soft\">", format_source_location(frame),
                     frame->is_caller ? ", or a function that this line calls</span></li>" : "</span></li>");
  }
  fputs("</ol>", file);
}

/* Frees `headline`. */
static void begin_article(FILE* file, const struct trace* trace, const char* label, char* headline)
{
  write_text(file, "<article><h3><span class=\"label\">", label, ":</span> ");
  write_owned_text(file, "", headline, "</h3>\n");
  if (trace->length != 0)
    write_owned_text(file, "<p><code>", format_source_location(trace->frames), "</code></p>\n");
  write_source_excerpt(file, trace);
}

static void begin_details(FILE* file, const struct trace* trace)
{
  fputs("<dl><dt>Stack</dt><dd>", file);
  write_stack(file, trace);
  fputs("</dd>\n", file);
}

static void end_details(FILE* file, const struct item* item)
{
  fputs("</dl>\n", file);
  for (enum relation relation = 0; relation < RELATION_COUNT; relation++) {
    if (item->related[relation] == nullptr)
      continue;
    write_owned_text(file, relation_is_advice(relation) ? "<details><summary>" : "<details open><summary>",
                     format_relation(item, relation), "</summary>");
    write_source_excerpt(file, item->related[relation]);
    if (!relation_is_advice(relation))
      write_stack(file, item->related[relation]);
    fputs("</details>\n", file);
  }
}

static void write_ranks(FILE* file, const struct finding* finding)
{
  g_autofree char* ranks = format_ranks(finding->per_rank_counts);
  write_text(file, "<dt>Ranks</dt><dd>", strchr(ranks, ' ') + 1, "</dd>\n");
}

static void write_first_item(FILE* file, const struct item* item)
{
  write_owned_text(file, "<dt>First</dt><dd>", format_first_item(item), "</dd>\n");
}

static void write_explanation(FILE* file, const struct merged_result* merged, const struct finding* line)
{
  g_autofree char* reachability = format_reachability(line);
  if (reachability != nullptr)
    write_text(file, "<dt>Reachability</dt><dd>", reachability, "</dd>\n");
  write_owned_text(file, "<dt>Growth</dt><dd>", format_growth(line), "</dd>\n");
  write_text(file, "<dt>Why it matters</dt><dd>", kinds[line->kind].why, "</dd>\n");
  write_text(file, "<dt>How to fix it</dt><dd><b>", format_fix(line->parts->pdata[0]), "</b></dd>\n");
  if (merged == nullptr)
    return;
  write_owned_text(file, "<dt>Seen in</dt><dd>", format_runs(merged, line->seen_in, MAX_LISTED_RUNS), "</dd>\n");
  write_text(file, "<dt>Replay</dt><dd><code>", merged_result_get_replay_command(merged, line), "</code></dd>\n");
}

static void write_line_stacks(FILE* file, const struct merged_result* merged, const struct finding* line)
{
  for (guint i = 0; i < MIN(line->parts->len, MAX_STACKS_PER_LINE); i++) {
    const struct finding* stack = line->parts->pdata[i];
    write_owned_text(file, "<section><h4>", format_stack_title(merged, line, i), "</h4>\n");
    begin_details(file, stack->trace);
    write_first_item(file, &stack->first);
    if (strcmp(format_fix(stack), format_fix(line->parts->pdata[0])) != 0)
      write_text(file, "<dt>How to fix it</dt><dd><b>", format_fix(stack), "</b></dd>\n");
    end_details(file, &stack->first);
    fputs("</section>\n", file);
  }
  if (line->parts->len > MAX_STACKS_PER_LINE)
    write_owned_text(file, "<p class=\"soft\">", format_hidden_stacks(line), "</p>\n");
}

static void write_line_article(FILE* file, const struct merged_result* merged, const struct finding* line)
{
  const struct finding* largest_part = line->parts->pdata[0];
  begin_article(file, largest_part->trace, format_label(line), format_headline(line));
  if (line->parts->len == 1) {
    begin_details(file, largest_part->trace);
    write_ranks(file, line);
    write_first_item(file, &largest_part->first);
    write_explanation(file, merged, line);
    end_details(file, &largest_part->first);
  } else {
    fputs("<dl>", file);
    write_ranks(file, line);
    write_explanation(file, merged, line);
    fputs("</dl>\n", file);
    write_line_stacks(file, merged, line);
  }
  fputs("</article>\n", file);
}

static void write_positions(FILE* file, const struct result* run)
{
  for (guint i = 0; i < run->positions->len; i++) {
    const struct rank_position* position = run->positions->pdata[i];
    begin_article(file, position->trace, termination_kind_names[run->end], format_position(position, run->end));
    begin_details(file, position->trace);
    write_first_item(file, &position->first);
    end_details(file, &position->first);
    fputs("</article>\n", file);
  }
}

static void write_paragraphs(FILE* file, const GPtrArray* lines, guint first)
{
  for (guint i = first; i < lines->len; i++)
    write_text(file, "<p>", lines->pdata[i], "</p>\n");
}

static void write_summary(FILE* file, const struct result* result)
{
  g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
  if (result->end != END_FINALIZED)
    summary_add_termination(result, lines);
  summary_add_totals(result, lines);
  if (result->end == END_FINALIZED)
    summary_add_termination(result, lines);
  summary_add_runs(result, lines);
  summary_add_watch(result, lines);
  fputs("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n",
        file);
  write_text(file, "<title>smpi-leaks: ", lines->pdata[0], "</title>\n");
  fprintf(file, "<style>\n%s</style></head>\n<body><main>\n<header%s>", style,
          summary_is_clean(result) ? "" : " class=\"bad\"");
  write_text(file, "<h1>", lines->pdata[0], "</h1>\n");
  write_paragraphs(file, lines, 1);
  if (summary_has_missing_lines(result))
    fputs("<p>Compile with <code>-g</code> to see files and lines.</p>\n", file);
  fputs("</header>\n", file);
}

static void write_failure_groups(FILE* file, const struct merged_result* merged)
{
  g_autoptr(GPtrArray) groups = failure_groups_build(merged);
  if (groups->len != 0)
    fputs("<h2>Incompletely checked runs</h2>\n", file);
  for (guint i = 0; i < groups->len; i++) {
    const struct run_result* run = failure_group_get_first_run(merged, groups->pdata[i]);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    summary_add_termination(&run->base, lines);
    write_text(file, "<article><h3>", lines->pdata[0], "</h3>\n");
    write_paragraphs(file, lines, 1);
    write_owned_text(file, "<dl><dt>Seen in</dt><dd>", format_runs(merged, groups->pdata[i], MAX_LISTED_RUNS),
                     "</dd>\n");
    write_text(file, "<dt>Replay</dt><dd><code>", run->replay, "</code></dd></dl>\n");
    write_positions(file, &run->base);
    fputs("</article>\n", file);
  }
}

static void write_findings(FILE* file, const struct result* result)
{
  if (result->findings->len + result->limit_violations->len != 0)
    fputs("<h2>Findings</h2>\n", file);
  g_autoptr(GPtrArray) lines = findings_sum_by_line(result->findings);
  for (guint i = 0; i < lines->len; i++)
    write_line_article(file, result_cast_to_merge(result), lines->pdata[i]);
  for (guint i = 0; i < result->limit_violations->len; i++) {
    const struct limit_violation* violation = result->limit_violations->pdata[i];
    begin_article(file, violation->largest_source->trace, "warning", format_limit_violation(violation));
    begin_details(file, violation->largest_source->trace);
    end_details(file, &violation->largest_source->first);
    fputs("</article>\n", file);
  }
}

void write_html_report(const struct result* result, FILE* file)
{
  write_summary(file, result);
  const struct run_result* run = result_cast_to_run(result);
  if (run != nullptr && run->timeline != nullptr)
    html_plot_write_timelines(file, run);
  if (result->is_merge) {
    write_failure_groups(file, result_cast_to_merge(result));
  } else if (result->positions->len != 0) {
    fputs("<h2>Rank positions at termination</h2>\n", file);
    write_positions(file, result);
  }
  write_findings(file, result);

  g_autoptr(GPtrArray) remarks = g_ptr_array_new_with_free_func(g_free);
  summary_add_remarks(result, remarks);
  if (remarks->len != 0)
    fputs("<h2>Remarks</h2>\n", file);
  write_paragraphs(file, remarks, 0);
  fputs("</main></body></html>\n", file);
}
