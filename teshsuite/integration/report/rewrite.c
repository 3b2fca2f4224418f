/* Usage: rewrite REPORT.json. Writes every format again from that file alone, as again.*, and prints the text. */
#include "report/formats/format.h"
#include "report/formats/json_reader.h"
#include "report/formats/report_writers.h"
#include "report/formats/text_report.h"

static void print_message(const char* text)
{
  puts(text);
}

int main(int argc, char** argv)
{
  static const struct {
    const char* path;
    report_writer* write_report;
  } files[] = {{"again.json", write_json_report},
               {"again.sarif", write_sarif_report},
               {"again.html", write_html_report},
               {"again.supp", write_baseline}};
  GError* error = nullptr;
  struct result* result = argc == 2 ? json_reader_read_report(argv[1], &error) : nullptr;
  if (result == nullptr) {
    puts(error != nullptr ? error->message : "usage: rewrite REPORT.json");
    return 2;
  }
  format_init(result->directory != nullptr ? result->directory : "/", false);
  if (!result->is_merge)
    format_set_instances(result_cast_to_run(result)->instances);
  text_report_set_printer(print_message);
  text_report_print_result(result, 20);
  for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
    FILE* file = fopen(files[i].path, "w");
    files[i].write_report(result, file);
    fclose(file);
  }
  result_free(result);
  format_destroy();
  return 0;
}
