/* The input is a JSON report. If the reader accepts it, it is written in every format, merged, and read back. */
#include "report/formats/json_reader.h"

#include "report/formats/format_state.h"
#include "report/formats/report_writers.h"
#include "report/formats/source_lines.h"
#include "report/formats/text_report.h"
#include "report/merge/merge_suppression.h"
#include "report/suppressions/rules.h"
#include "target.h"

#include <jansson.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed);

/* Replaces source_lines.c, so that no path from the input is opened. */
char* source_lines_format_line([[maybe_unused]] const struct frame* frame, [[maybe_unused]] int line_number,
                               [[maybe_unused]] size_t max_length)
{
  return g_strdup("source line");
}

/* Replaces GLib's function, which deliberately leaks its old table whenever that grows. */
const char* g_intern_string(const char* string)
{
  static GStringChunk* strings;
  if (strings == nullptr)
    strings = g_string_chunk_new(4096);
  return string == nullptr ? nullptr : g_string_chunk_insert_const(strings, string);
}

static struct result* read_report(const void* data, size_t size, GError** error)
{
  int descriptor = memfd_create("report", 0);
  REQUIRE(write(descriptor, data, size) == (ssize_t)size);
  g_autofree char* path = g_strdup_printf("/proc/self/fd/%d", descriptor);
  struct result* result = json_reader_read_report(path, error);
  close(descriptor);
  REQUIRE((result == nullptr) == (*error != nullptr));
  REQUIRE(result != nullptr ||
          (strstr((*error)->message, path) != nullptr && !g_str_has_suffix((*error)->message, ": ")));
  return result;
}

static char* write_to_string(report_writer* writer, const struct result* result)
{
  char* text = nullptr;
  size_t size = 0;
  FILE* file = open_memstream(&text, &size);
  writer(result, file);
  fclose(file);
  return text;
}

static bool is_valid_json(const void* data, size_t size)
{
  json_auto_t* document = json_loadb(data, size, 0, nullptr);
  return document != nullptr;
}

static void check_message(const char* text)
{
  REQUIRE(g_utf8_validate(text, -1, nullptr));
}

static void check_formats(const struct result* result)
{
  text_report_print_result(result, 20);
  g_free(write_to_string(write_html_report, result));
  g_free(write_to_string(write_baseline, result));
  g_autofree char* sarif = write_to_string(write_sarif_report, result);
  REQUIRE(is_valid_json(sarif, strlen(sarif)));

  g_autofree char* json = write_to_string(write_json_report, result);
  g_autoptr(GError) error = nullptr;
  struct result* copy = read_report(json, strlen(json), &error);
  if (copy == nullptr)
    fprintf(stderr, "%s\n%s", error->message, json);
  REQUIRE(copy != nullptr && copy->findings->len == result->findings->len && copy->end == result->end);
  result_free(copy);
}

/* Takes ownership of `run`. */
static void check_merge(struct run_result* run)
{
  static const char rule_text[] = "any:main max=1\nheap:*\n";
  g_autoptr(GPtrArray) rules = rules_parse("rules", rule_text, strlen(rule_text), nullptr);
  struct merged_result merged;
  merged_result_init(&merged);
  run->replay = "replay";
  g_ptr_array_add(merged.runs, run);
  merged.base.rules_path = "rules";
  merge_suppression_apply_rules(&merged, rules);
  merged_result_aggregate_runs(&merged);
  check_formats(&merged.base);
  merged_result_destroy(&merged);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size)
{
  g_autoptr(GError) error = nullptr;
  struct result* result = read_report(data, size, &error);
  if (result == nullptr)
    return 0;
  REQUIRE(is_valid_json(data, size));
  format_init("/home/user", false);
  text_report_set_printer(check_message);
  if (!result->is_merge)
    format_set_instances(result_cast_to_run(result)->instances);
  check_formats(result);
  if (result->is_merge)
    result_free(result);
  else
    check_merge((struct run_result*)result);
  format_destroy();
  return 0;
}

static void collect_containers(json_t* value, GPtrArray* containers) /* NOLINT(misc-no-recursion) */
{
  if (json_object_size(value) + json_array_size(value) != 0)
    g_ptr_array_add(containers, value);
  for (void* member = json_object_iter(value); member != nullptr; member = json_object_iter_next(value, member))
    collect_containers(json_object_iter_value(member), containers);
  for (size_t i = 0; i < json_array_size(value); i++)
    collect_containers(json_array_get(value, i), containers);
}

static size_t choose_index(GRand* rng, size_t count)
{
  return (size_t)g_rand_int_range(rng, 0, (gint32)count);
}

/* Deletes, duplicates or replaces a random child of `container`. */
static void mutate_container(json_t* container, GRand* rng)
{
  static const char* const replacements[] = {"0",
                                             "1",
                                             "-1",
                                             "2147483647",
                                             "-2147483648",
                                             "9223372036854775807",
                                             "-9223372036854775808",
                                             "1e308",
                                             "\"\"",
                                             "\"heap\"",
                                             "\"crash\"",
                                             "null",
                                             "false",
                                             "[]",
                                             "{}"};
  enum { DELETE, DUPLICATE, OPERATION_COUNT = 6 };
  size_t operation = choose_index(rng, OPERATION_COUNT);
  size_t index = choose_index(rng, json_object_size(container) + json_array_size(container));
  json_auto_t* replacement =
      json_loads(replacements[choose_index(rng, G_N_ELEMENTS(replacements))], JSON_DECODE_ANY, nullptr);
  if (json_is_object(container)) {
    void* member = json_object_iter(container);
    while (index-- > 0)
      member = json_object_iter_next(container, member);
    if (operation == DELETE)
      json_object_del(container, json_object_iter_key(member));
    else
      json_object_iter_set(container, member, replacement);
  } else if (operation == DELETE) {
    json_array_remove(container, index);
  } else if (operation == DUPLICATE) {
    json_array_insert(container, index, json_array_get(container, index));
  } else {
    json_array_set(container, index, replacement);
  }
}

/* Byte mutations mostly break the syntax, so three in four mutations change the tree instead. */
size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed)
{
  g_autoptr(GRand) rng = g_rand_new_with_seed(seed);
  json_auto_t* document = choose_index(rng, 4) == 0 ? nullptr : json_loadb((const char*)data, size, 0, nullptr);
  g_autoptr(GPtrArray) containers = g_ptr_array_new();
  collect_containers(document, containers);
  if (containers->len == 0)
    return LLVMFuzzerMutate(data, size, max_size);
  mutate_container(containers->pdata[choose_index(rng, containers->len)], rng);
  return MIN(json_dumpb(document, (char*)data, max_size, JSON_COMPACT), max_size);
}
