#include "report/merge/merge_inputs.h"

#include "common/errors.h"
#include "common/options/output_files.h"
#include "report/formats/json_reader.h"

#include <string.h>

struct merge_inputs {
  const struct options* options;
  struct merged_result* merged;
  GHashTable* seen; /* the interned ids of runs, and the interned error messages */
};

/* Frees `message`. */
static void add_unreadable(struct merge_inputs* inputs, char* message)
{
  if (g_hash_table_add(inputs->seen, (char*)g_intern_string(message)))
    g_ptr_array_add(inputs->merged->unreadable, (char*)g_intern_string(message));
  g_free(message);
}

/* Takes ownership of `run`. */
static void add_run(struct merge_inputs* inputs, struct run_result* run)
{
  run_result_drop_plot_data(run);
  if (g_hash_table_add(inputs->seen, (char*)run->id))
    g_ptr_array_add(inputs->merged->runs, run);
  else
    run_result_free(run);
}

/* Takes ownership of `report`. */
static void add_report(struct merge_inputs* inputs, struct result* report)
{
  const struct merged_result* merged = result_cast_to_merge(report);
  if (merged == nullptr) {
    add_run(inputs, (struct run_result*)report);
    return;
  }
  gsize run_count = 0;
  g_autofree gpointer* runs = g_ptr_array_steal(merged->runs, &run_count);
  for (gsize i = 0; i < run_count; i++)
    add_run(inputs, runs[i]);
  for (guint i = 0; i < merged->unreadable->len; i++)
    add_unreadable(inputs, g_strdup(merged->unreadable->pdata[i]));
  g_ptr_array_extend(inputs->merged->unchecked_runs, merged->unchecked_runs, nullptr, nullptr);
  result_free(report);
}

static void reject_if_output(const struct options* options, const char* input_path)
{
  const struct option_row* option = output_files_find_option(options, input_path, nullptr);
  if (option != nullptr)
    fatal_error("option %s: output path %s would overwrite an input report", option->cfg_name, input_path);
}

static bool is_merge_of_directory(const struct result* report, const char* directory)
{
  const struct merged_result* merged = result_cast_to_merge(report);
  for (guint i = 0; merged != nullptr && i < merged->runs->len; i++) {
    g_autofree char* source = g_path_get_dirname(((struct run_result*)merged->runs->pdata[i])->file);
    if (output_files_is_same_file(source, directory))
      return true;
  }
  return false;
}

/* Returns whether `path` was treated as a report, even an invalid one. */
static bool read_entry(struct merge_inputs* inputs, const char* directory, const char* path)
{
  g_autoptr(GError) error = nullptr;
  bool is_json = g_str_has_suffix(path, ".json");
  struct result* report =
      is_json && g_file_test(path, G_FILE_TEST_IS_REGULAR) ? json_reader_read_report(path, &error) : nullptr;
  bool is_earlier_merge = report != nullptr && is_merge_of_directory(report, directory);
  if (is_earlier_merge)
    g_clear_pointer(&report, result_free);
  if (report != nullptr)
    reject_if_output(inputs->options, path);
  if (output_files_find_option(inputs->options, path, nullptr) != nullptr)
    return false;
  if (!is_json || is_earlier_merge) {
    print_error("%s is skipped: %s", path,
                is_json ? "it is an earlier merge of this directory" : "it is not a *.json file");
    return false;
  }
  if (report != nullptr)
    add_report(inputs, report);
  else
    add_unreadable(inputs,
                   error != nullptr ? g_strdup(error->message) : g_strdup_printf("%s is not a regular file", path));
  return true;
}

static int compare_names(gconstpointer one, gconstpointer other)
{
  return strcmp(*(char* const*)one, *(char* const*)other);
}

static void read_directory(struct merge_inputs* inputs, const char* directory)
{
  g_autoptr(GError) error = nullptr;
  g_autoptr(GDir) listing = g_dir_open(directory, 0, &error);
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  for (const char* name = nullptr; listing != nullptr && (name = g_dir_read_name(listing)) != nullptr;)
    g_ptr_array_add(paths, g_build_filename(directory, name, nullptr));
  g_ptr_array_sort(paths, compare_names);
  bool has_report = false;
  for (guint i = 0; i < paths->len; i++)
    has_report |= read_entry(inputs, directory, paths->pdata[i]);
  if (!has_report)
    add_unreadable(inputs, error != nullptr ? g_strdup(error->message)
                                            : g_strdup_printf("%s contains no run report", directory));
}

static void read_file(struct merge_inputs* inputs, const char* path)
{
  g_autoptr(GError) error = nullptr;
  struct result* report = json_reader_read_report(path, &error);
  if (report != nullptr)
    add_report(inputs, report);
  else
    add_unreadable(inputs, g_strdup(error->message));
}

void merge_inputs_read_paths(char** paths, const struct options* options, struct merged_result* merged)
{
  g_autoptr(GHashTable) seen = g_hash_table_new(nullptr, nullptr);
  struct merge_inputs inputs = {options, merged, seen};
  for (; *paths != nullptr; paths++) {
    reject_if_output(options, *paths);
    if (g_file_test(*paths, G_FILE_TEST_IS_DIR))
      read_directory(&inputs, *paths);
    else
      read_file(&inputs, *paths);
  }
}
