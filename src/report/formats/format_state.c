#include "report/formats/format_state.h"

#include "report/model/cxx_names.h"

struct format_state format_state;

void format_init(const char* directory, bool is_reproducible)
{
  g_free(format_state.working_directory);
  format_state.working_directory = g_build_filename(directory, "/", nullptr);
  format_state.is_reproducible = is_reproducible;
}

void format_destroy(void)
{
  g_free(format_state.working_directory);
  g_clear_pointer(&format_state.source_files, g_hash_table_unref);
  format_state = (struct format_state){};
  cxx_names_destroy();
}

void format_set_instances(const GArray* instances)
{
  format_state.instances = instances;
}
