/* The arrays that grow with a program or a test suite are decoded one element at a time, so the file size is unlimited.
 * The other fields of a run are decoded at its closing brace, so the order of the keys is irrelevant. */
#include "report/formats/json_reader.h"

#include "common/errors.h"
#include "report/formats/json_decoder.h"
#include "report/formats/json_parser.h"
#include "report/model/fingerprints.h"
#include "report/suppressions/rules.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static constexpr int64_t MAX_RANK_COUNT = 1 << 24;

struct file_reader {
  struct json_parser parser;
  int64_t modified_at;    /* replaces a missing build time, so that a source that was edited later is not quoted */
  bool has_invalid_field; /* the parser was stopped by the decoder */
};

/* Reads one report object. At the top level, `run` is discarded if the object turns out to be a merge. */
struct run_reader {
  struct file_reader* file;
  struct json_decoder decoder;
  struct run_result* run;
  GPtrArray* variants;    /* of the finding that is being read, or nullptr */
  GPtrArray* merged_runs; /* receives the elements of `runs`; nullptr below the top level */
};

static void run_reader_init(struct run_reader* reader, struct file_reader* file, GPtrArray* merged_runs)
{
  *reader = (struct run_reader){.file = file, .run = g_new(struct run_result, 1), .merged_runs = merged_runs};
  run_result_init(reader->run);
  json_decoder_init(&reader->decoder, &reader->run->base);
}

static void run_reader_destroy(struct run_reader* reader)
{
  json_decoder_destroy(&reader->decoder);
  g_clear_pointer(&reader->variants, g_ptr_array_unref);
  g_clear_pointer(&reader->merged_runs, g_ptr_array_unref);
  g_clear_pointer(&reader->run, run_result_free);
}

/* Stops the parser if a field is invalid. Returns false if there is any error. */
static bool check_fields(const struct run_reader* reader)
{
  struct json_parser* parser = &reader->file->parser;
  if (reader->decoder.invalid_field != nullptr && parser->error == nullptr) {
    reader->file->has_invalid_field = true;
    json_parser_set_error(parser, "field '%s' is missing or invalid", reader->decoder.invalid_field);
  }
  return parser->error == nullptr;
}

/* Calls `add_element` for each object of the array at the parser's position. `handle_array` is for the arrays in those
 * objects. */
static void read_elements(struct run_reader* reader, json_array_handler* handle_array,
                          void (*add_element)(struct run_reader* reader, const json_t* object))
{
  for (size_t i = 0; check_fields(reader) && json_parser_find_element(&reader->file->parser, i); i++) {
    json_auto_t* object = json_parser_read_object(&reader->file->parser, handle_array, reader);
    if (object != nullptr)
      add_element(reader, object);
  }
}

static void add_variant(struct run_reader* reader, const json_t* object)
{
  if (reader->variants == nullptr)
    reader->variants = g_ptr_array_new_with_free_func(finding_free);
  g_ptr_array_add(reader->variants, json_decode_variant(&reader->decoder, object));
}

static bool handle_finding_array(void* reader, const char* key)
{
  if (strcmp(key, "variants") != 0)
    return false;
  read_elements(reader, nullptr, add_variant);
  return true;
}

static void add_finding(struct run_reader* reader, const json_t* object)
{
  g_ptr_array_add(reader->run->base.findings,
                  json_decode_finding(&reader->decoder, object, g_steal_pointer(&reader->variants)));
}

static void add_suppressed_finding(struct run_reader* reader, const json_t* object)
{
  g_ptr_array_add(reader->run->base.suppressed_findings,
                  json_decode_finding(&reader->decoder, object, g_steal_pointer(&reader->variants)));
}

static void add_position(struct run_reader* reader, const json_t* object)
{
  g_ptr_array_add(reader->run->base.positions, json_decode_position(&reader->decoder, object));
}

static void add_dependency(struct run_reader* reader, const json_t* object)
{
  struct wait_dependency dependency = {(int)json_decoder_get_integer(object, "rank"),
                                       (int)json_decoder_get_integer(object, "waits_for")};
  g_array_append_val(reader->run->base.dependencies, dependency);
}

static void append_rule_copy(struct result* result, const struct rule* rule)
{
  g_ptr_array_add(result->rules, result_adopt_allocation(result, g_memdup2(rule, sizeof *rule), g_free));
}

static void add_rule(struct run_reader* reader, const json_t* object)
{
  struct rule rule = {.text = (char*)json_decoder_get_string(object, "rule"),
                      .line = (int)json_decoder_get_integer(object, "line"),
                      .covered = (uint64_t)json_decoder_get_integer(object, "covered")};
  json_decoder_require_field(&reader->decoder, rule.text != nullptr, "rule");
  append_rule_copy(&reader->run->base, &rule);
}

static bool handle_run_array(void* reader, const char* key)
{
  if (strcmp(key, "findings") == 0)
    read_elements(reader, handle_finding_array, add_finding);
  else if (strcmp(key, "suppressed_findings") == 0)
    read_elements(reader, handle_finding_array, add_suppressed_finding);
  else if (strcmp(key, "stuck") == 0)
    read_elements(reader, nullptr, add_position);
  else if (strcmp(key, "waits") == 0)
    read_elements(reader, nullptr, add_dependency);
  else if (strcmp(key, "suppressions") == 0)
    read_elements(reader, nullptr, add_rule);
  else
    return false;
  return true;
}

/* `key` must be a string literal. */
static void decode_strings(struct json_decoder* decoder, const json_t* object, const char* key, GPtrArray* strings)
{
  const json_t* array = json_object_get(object, key);
  for (size_t i = 0; i < json_array_size(array); i++) {
    const char* string = json_string_value(json_array_get(array, i));
    json_decoder_require_field(decoder, string != nullptr, key);
    g_ptr_array_add(strings, (char*)g_intern_string(string));
  }
}

static void decode_termination(struct json_decoder* decoder, const json_t* report, struct result* result)
{
  while (result->end < END_COUNT &&
         g_strcmp0(termination_kind_names[result->end], json_decoder_get_string(report, "end")) != 0)
    result->end++;
  json_decoder_require_field(decoder, result->end < END_COUNT, "end");
  result->cause = json_decoder_get_string(report, "cause");
  result->error_class = json_decoder_get_string(report, "error_class");
  json_decoder_require_field(
      decoder, result->end <= END_DEADLOCK || result->cause != nullptr || result->error_class != nullptr, "cause");
  result->reason = json_decoder_get_string(report, "reason");
  decode_strings(decoder, report, "unsupported", result->unsupported_calls);
  result->is_mpi_initialized = !json_is_false(json_object_get(report, "initialized"));
  result->exit_status = (int)json_decoder_get_integer(report, "exit_status");
}

static void decode_final_state(struct json_decoder* decoder, const json_t* report, struct run_result* run)
{
  run->time = json_number_value(json_object_get(report, "time"));
  json_decode_ranks(decoder, json_object_get(report, "unfinished_ranks"), run->unfinished_ranks, 0);
  json_decode_ranks(decoder, json_object_get(report, "unfinalized_ranks"), run->unfinalized_ranks, 0);
  for (enum kind kind = 0; kind < KIND_COUNT; kind++)
    run->unchecked_counts[kind] = (uint64_t)json_decoder_get_integer(json_object_get(report, "held"), kinds[kind].name);
}

static struct timeline* decode_timeline(struct json_decoder* decoder, const json_t* object)
{
  if (!json_is_object(object))
    return nullptr;
  int64_t step_count = json_decoder_get_integer(object, "steps");
  json_decoder_require_field(decoder, step_count >= 0 && step_count <= TIMELINE_STEPS, "timeline");
  struct timeline* timeline = timeline_new();
  timeline->step_count = (int)CLAMP(step_count, 1, TIMELINE_STEPS);
  timeline->step_width = json_number_value(json_object_get(object, "step_width"));
  for (enum kind kind = 0; kind < HANDLE_KIND_COUNT; kind++) {
    const json_t* steps = json_object_get(json_object_get(object, "live"), kinds[kind].name);
    for (int i = 0; i < timeline->step_count; i++) {
      timeline->steps[i].max[kind] = (uint64_t)json_integer_value(json_array_get(json_array_get(steps, i), 0));
      timeline->steps[i].last[kind] = (uint64_t)json_integer_value(json_array_get(json_array_get(steps, i), 1));
    }
  }
  return timeline;
}

/* Ignores an array that is shorter than the rank count, so that the allocation is proportional to the input. */
static void decode_peaks(const json_t* object, struct run_result* run)
{
  size_t rank_count = (size_t)run->base.rank_count;
  for (enum kind kind = 0; kind < HANDLE_KIND_COUNT; kind++) {
    const json_t* peaks = json_object_get(object, kinds[kind].name);
    if (json_array_size(peaks) < rank_count)
      continue;
    if (run->peaks == nullptr)
      run->peaks = g_malloc0_n(rank_count, sizeof *run->peaks);
    for (size_t rank = 0; rank < rank_count; rank++)
      run->peaks[rank][kind] = (uint32_t)json_integer_value(json_array_get(peaks, rank));
  }
}

static struct heap_usage* decode_heap(struct json_decoder* decoder, const json_t* heap)
{
  if (!json_is_object(heap))
    return nullptr;
  struct heap_usage usage = {.bytes = (uint64_t)json_decoder_get_integer(heap, "bytes"),
                             .calls = (uint64_t)json_decoder_get_integer(heap, "calls"),
                             .folded_bytes = (uint64_t)json_decoder_get_integer(heap, "shared_bytes"),
                             .folded_calls = (uint64_t)json_decoder_get_integer(heap, "shared_calls"),
                             .largest = (uint64_t)json_decoder_get_integer(heap, "largest"),
                             .largest_calls = (uint64_t)MAX(json_decoder_get_integer(heap, "largest_calls"), 1),
                             .largest_trace = json_decode_trace(decoder, heap, "largest_stack"),
                             .unlisted_blocks = (uint64_t)json_decoder_get_integer(heap, "unlisted_blocks"),
                             .unlisted_bytes = (uint64_t)json_decoder_get_integer(heap, "unlisted_bytes")};
  return result_adopt_allocation(decoder->owner, g_memdup2(&usage, sizeof usage), g_free);
}

static void decode_invocation(struct json_decoder* decoder, const json_t* report, struct run_result* run)
{
  decode_strings(decoder, report, "command", run->command);
  const json_t* launch = json_object_get(report, "launch");
  decode_strings(decoder, launch, "words", run->launch.argv);
  decode_strings(decoder, launch, "settings", run->launch.settings);
  run->launch.directory = json_decoder_get_string(launch, "directory");
  run->schedule = (int)json_decoder_get_integer(report, "schedule");
  run->base.is_watched = json_is_true(json_object_get(report, "watched"));
  const json_t* instances = json_object_get(report, "instances");
  for (size_t i = 0; i < json_array_size(instances); i++) {
    const json_t* object = json_array_get(instances, i);
    struct instance instance = {json_decoder_get_string(object, "name"),
                                (int)json_decoder_get_integer(object, "first_rank"),
                                (int)json_decoder_get_integer(object, "ranks")};
    json_decoder_require_field(decoder, instance.name != nullptr, "name");
    g_array_append_val(run->instances, instance);
  }
}

/* The fields that a merge does not aggregate from its runs. */
static void decode_common_fields(struct json_decoder* decoder, const json_t* report, struct result* result)
{
  json_decoder_require_field(decoder, json_decoder_get_integer(report, "schema") == 1, "schema");
  json_decoder_require_field(decoder, json_is_array(json_object_get(report, "findings")), "findings");
  result->directory = json_decoder_get_string(report, "directory");
  result->rules_path = json_decoder_has_field(report, "suppressions_file")
                           ? json_decoder_get_string(report, "suppressions_file")
                           : "suppressions";
  json_decoder_require_field(decoder, result->rules_path != nullptr || result->rules->len == 0, "suppressions_file");
}

/* Completes `reader->run` from the fields that handle_run_array has not consumed. */
static void decode_run(struct run_reader* reader, const json_t* report)
{
  struct json_decoder* decoder = &reader->decoder;
  struct run_result* run = reader->run;
  struct result* result = &run->base;
  decode_common_fields(decoder, report, result);
  int64_t rank_count =
      json_is_integer(json_object_get(report, "ranks")) ? json_decoder_get_integer(report, "ranks") : -1;
  json_decoder_require_field(decoder, rank_count >= 0 && rank_count <= MAX_RANK_COUNT, "ranks");
  result->rank_count = decoder->invalid_field == nullptr ? (int)rank_count : 0;
  decode_invocation(decoder, report, run);
  decode_termination(decoder, report, result);
  decode_final_state(decoder, report, run);
  uint64_t listed_count = result_get_suppressed_count(result);
  result->unlisted_suppressed_count =
      MAX((uint64_t)MAX(json_decoder_get_integer(report, "suppressed"), 0), listed_count) - listed_count;
  run->timeline = decode_timeline(decoder, json_object_get(report, "timeline"));
  decode_peaks(json_object_get(report, "peaks"), run);
  const json_t* violations = json_object_get(report, "limits");
  for (size_t i = 0; decoder->invalid_field == nullptr && i < json_array_size(violations); i++)
    g_ptr_array_add(result->limit_violations, json_decode_limit_violation(decoder, json_array_get(violations, i)));
  run->heap = decode_heap(decoder, json_object_get(report, "heap"));
  decode_strings(decoder, report, "notes", result->remarks);
  result->has_unreadable_object = json_is_true(json_object_get(report, "unreadable_objects"));
  json_decoder_resolve_run(decoder, result->rank_count, json_object_get(report, "objects"), reader->file->modified_at);
  if (decoder->invalid_field == nullptr && result->findings->len != 0 &&
      ((struct finding*)result->findings->pdata[0])->fingerprint == nullptr)
    fingerprints_assign(result->findings);
}

static void read_merged_run(struct file_reader* file, GPtrArray* merged_runs)
{
  struct run_reader reader;
  run_reader_init(&reader, file, nullptr);
  json_auto_t* report = json_parser_read_object(&file->parser, handle_run_array, &reader);
  if (report != nullptr) {
    decode_run(&reader, report);
    struct run_result* run = reader.run;
    run->file = json_decoder_get_string(report, "file");
    run->id = json_decoder_get_string(report, "id");
    run->replay = json_decoder_get_string(report, "replay");
    json_decoder_require_field(&reader.decoder, run->file != nullptr && run->id != nullptr && run->replay != nullptr,
                               "runs");
  }
  if (check_fields(&reader))
    g_ptr_array_add(merged_runs, g_steal_pointer(&reader.run));
  run_reader_destroy(&reader);
}

/* The failure groups of a merge are recomputed from its runs. */
static void skip_element([[maybe_unused]] struct run_reader* reader, [[maybe_unused]] const json_t* object) {}

static bool handle_top_level_array(void* context, const char* key)
{
  struct run_reader* reader = context;
  if (strcmp(key, "runs") == 0) {
    for (size_t i = 0; json_parser_find_element(&reader->file->parser, i); i++)
      read_merged_run(reader->file, reader->merged_runs);
    return true;
  }
  if (strcmp(key, "endings") != 0)
    return handle_run_array(reader, key);
  read_elements(reader, nullptr, skip_element);
  return true;
}

/* The findings and the termination are aggregated from the runs again. */
static struct result* decode_merge(struct run_reader* reader, const json_t* report)
{
  struct json_decoder* decoder = &reader->decoder;
  const struct result* top_level = &reader->run->base;
  struct merged_result* merged = g_new(struct merged_result, 1);
  merged_result_init(merged);
  g_ptr_array_extend_and_steal(merged->runs, g_steal_pointer(&reader->merged_runs));
  for (guint i = 0; i < top_level->rules->len; i++)
    append_rule_copy(&merged->base, top_level->rules->pdata[i]);
  guint finding_count = top_level->findings->len;
  g_clear_pointer(&reader->run, run_result_free);

  decode_common_fields(decoder, report, &merged->base);
  decode_strings(decoder, report, "unreadable_reports", merged->unreadable);
  decode_strings(decoder, report, "unchecked_runs", merged->unchecked_runs);
  json_decoder_require_field(decoder, merged->runs->len != 0 || merged_result_has_missing_runs(merged), "runs");
  if (decoder->invalid_field == nullptr)
    merged_result_aggregate_runs(merged);
  json_decoder_require_field(decoder, merged->base.findings->len == finding_count, "findings");
  return &merged->base;
}

/* Returns nullptr after an error. */
static struct result* read_document(struct file_reader* file)
{
  struct run_reader reader;
  run_reader_init(&reader, file, g_ptr_array_new_with_free_func(run_result_free));
  json_auto_t* report = json_parser_read_object(&file->parser, handle_top_level_array, &reader);
  struct result* result = nullptr;
  if (json_parser_expect_end(&file->parser)) {
    if (json_decoder_has_field(report, "runs")) {
      result = decode_merge(&reader, report);
    } else {
      decode_run(&reader, report);
      result = (struct result*)g_steal_pointer(&reader.run);
    }
  }
  if (!check_fields(&reader))
    g_clear_pointer(&result, result_free);
  run_reader_destroy(&reader);
  return result;
}

struct result* json_reader_read_report(const char* path, GError** error)
{
  FILE* stream = fopen(path, "re");
  if (stream == nullptr) {
    g_set_error(error, USER_ERROR, 0, "cannot read the report %s: %s", path, g_strerror(errno));
    return nullptr;
  }
  /* A run's id is a checksum of the file's base name and content, so it is the same in any directory. */
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
  g_checksum_update(checksum, (const guchar*)basename(path), -1);
  struct stat status;
  struct file_reader file = {.modified_at = fstat(fileno(stream), &status) == 0 ? status.st_mtime : 0};
  json_parser_init(&file.parser, stream, checksum);
  struct result* result = read_document(&file);
  if (file.has_invalid_field) {
    g_set_error(error, USER_ERROR, 0, "%s is not a valid smpi-leaks report: %s", path, file.parser.error);
  } else if (result == nullptr) {
    g_set_error(error, USER_ERROR, 0, "cannot read the report %s: %s", path, file.parser.error);
  } else if (!result->is_merge) {
    struct run_result* run = (struct run_result*)result;
    g_autofree char* absolute_path = g_canonicalize_filename(path, nullptr);
    run->file = g_intern_string(absolute_path);
    run->id = g_intern_string(g_checksum_get_string(checksum));
  }
  json_parser_destroy(&file.parser);
  fclose(stream);
  return result;
}
