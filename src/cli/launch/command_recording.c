#include "cli/launch/command_recording.h"

#include "common/errors.h"

#include <unistd.h>

#define RECORD_TYPE "(aayaay)"

static char* get_record_path(const char* directory)
{
  return g_build_filename(directory, ".command", nullptr);
}

int save_recorded_command(char** argv)
{
  GError* error = nullptr;
  g_autoptr(GVariant) record = g_variant_ref_sink(g_variant_new("(^aay^aay)", argv, environ));
  g_autofree char* path = get_record_path(g_get_tmp_dir());
  if (!g_file_set_contents(path, g_variant_get_data(record), (gssize)g_variant_get_size(record), &error))
    fatal_error("%s", error->message);
  return 0;
}

bool load_recorded_command(const char* directory, char*** argv, char*** environment)
{
  g_autofree char* path = get_record_path(directory);
  char* content = nullptr;
  gsize length = 0;
  if (!g_file_get_contents(path, &content, &length, nullptr))
    return false;
  g_autoptr(GVariant) record =
      g_variant_ref_sink(g_variant_new_from_data(G_VARIANT_TYPE(RECORD_TYPE), content, length, FALSE, g_free, content));
  g_variant_get(record, "(^aay^aay)", argv, environment);
  return true;
}
