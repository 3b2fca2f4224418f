#include "cli/support/installation.h"

#include <glib.h>

char* installation_get_module_path(void)
{
  g_autofree char* command = g_file_read_link("/proc/self/exe", nullptr);
  g_autofree char* directory = g_path_get_dirname(command);
  return g_canonicalize_filename(MODULE_FROM_COMMAND, directory);
}

char* installation_get_support_directory(void)
{
  g_autofree char* module = installation_get_module_path();
  return g_canonicalize_filename("../smpi-leaks", module);
}
