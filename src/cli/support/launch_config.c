#include "cli/support/launch_config.h"

#include "common/errors.h"

#include <errno.h>
#include <unistd.h>

void launch_config_init(struct launch_config* config, char** argv)
{
  *config = (struct launch_config){.argv = argv,
                                   .sources = g_ptr_array_new(),
                                   .compiler_flags = g_ptr_array_new(),
                                   .is_watch_enabled = true,
                                   .program_arguments = g_ptr_array_new(),
                                   .settings = g_ptr_array_new(),
                                   .simgrid_options = g_ptr_array_new(),
                                   .smpirun_options = g_ptr_array_new(),
                                   .exploration_arguments = g_ptr_array_new(),
                                   .bandwidth = "10GBps",
                                   .latency = "1us",
                                   .temporary_root = g_get_tmp_dir()};
}

const char* require_readable_path(const char* option, const char* path)
{
  if (access(path, R_OK) != 0)
    fatal_error("option %s: cannot read %s: %s", option, path, g_strerror(errno));
  return path;
}
