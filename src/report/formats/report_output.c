#include "report/formats/report_output.h"

#include "common/errors.h"
#include "common/options/file_content.h"
#include "common/options/output_files.h"
#include "report/formats/format_state.h"
#include "report/formats/text_report.h"

static bool write_output(const char* path, enum output_kind kind, report_writer* writer, const struct result* result)
{
  g_autoptr(GError) error = nullptr;
  struct output_file output;
  if (path != nullptr && output_file_open(&output, path, &error)) {
    writer(result, output.file);
    g_autofree char* user_lines = kind == OUTPUT_REFRESHED_BASELINE ? file_content_comment_user_lines(path) : nullptr;
    if (user_lines != nullptr)
      fputs(user_lines, output.file);
    output_file_close(&output, kind, &error);
  }
  if (error != nullptr)
    print_error("cannot write %s: %s", path, error->message);
  format_state.has_write_failure |= error != nullptr;
  return error == nullptr;
}

bool report_output_write_file(const char* path, report_writer* writer, const struct result* result)
{
  return write_output(path, OUTPUT_REPORT, writer, result);
}

/* Returns why the findings of `result` may be incomplete, and so must not replace a baseline; or nullptr. */
static const char* get_incompleteness_reason(const struct result* result)
{
  if (result->end != END_FINALIZED)
    return result->is_merge ? "not every run is known to have ended with MPI_Finalize"
                            : "the run did not end with MPI_Finalize";
  return result->exit_status != 0 ? "the program failed" : nullptr;
}

void report_output_write_all(const struct result* result, const struct options* options)
{
  const char* baseline = options->write_suppressions;
  const char* reason_to_keep =
      baseline != nullptr && output_files_has_content(baseline) ? get_incompleteness_reason(result) : nullptr;
  /* Write the files first: the log may be a pipe with no reader. */
  if (reason_to_keep == nullptr)
    write_output(baseline, output_files_get_baseline_kind(options), write_baseline, result);
  report_output_write_file(options->json, write_json_report, result);
  report_output_write_file(options->sarif, write_sarif_report, result);
  report_output_write_file(options->html, write_html_report, result);
  text_report_print_result(result, (guint)options->list_leaks);
  if (reason_to_keep != nullptr)
    print_error("%s was not replaced: %s", baseline, reason_to_keep);
}

int report_output_get_exit_status(const struct result* result, const struct options* options, int status)
{
  if ((uint8_t)status != 0) /* the parent process sees only these bits */
    return status;
  if (result_is_failure(result) && options->exit_code != 0)
    return options->exit_code;
  return format_state.has_write_failure ? STATUS_FATAL_ERROR : 0;
}
