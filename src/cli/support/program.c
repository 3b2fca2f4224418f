#include "cli/support/program.h"

#include "cli/support/languages.h"
#include "cli/support/program_info.h"
#include "common/options/output_files.h"

#include <errno.h>
#include <string.h>

bool program_check_loadable(const char* path, GError** error)
{
  struct program_info info;
  if (!program_info_read_file(path, &info))
    g_set_error(error, USER_ERROR, 0, "cannot run %s: %s", path, g_strerror(errno));
  else if (info.imports_smpi_init)
    g_set_error(error, USER_ERROR, 0,
                "%s is a simulator itself: link it as an executable, and start it with smpi-leaks", path);
  else if (!info.is_library || info.needs_other_mpi)
    g_set_error(error, USER_ERROR, 0, "%s was not built with smpicc, smpicxx or smpif90, so SMPI cannot load it", path);
  else if (*info.other_simgrid_release != '\0')
    g_set_error(error, USER_ERROR, 0,
                "%s was built for SimGrid %s, and smpi-leaks for %s: build both for the same release", path,
                info.other_simgrid_release, get_simgrid_release());
  else if (!info.has_main)
    g_set_error(error, USER_ERROR, 0, "%s exports no main function, so SMPI cannot start it", path);
  else
    return true;
  return false;
}

bool program_check_build_target(const char* path, GError** error)
{
  struct program_info info;
  if (*path == '\0' || language_detect_from_path(path) != LANGUAGE_NONE)
    g_set_error(error, USER_ERROR, 0, "option --build: '%s' is not a valid program name", path);
  else if (output_files_has_content(path) && !(program_info_read_file(path, &info) && info.is_library && info.has_main))
    g_set_error(error, USER_ERROR, 0,
                "option --build: cannot write %s: it would overwrite a file that is not an SMPI program", path);
  else
    return true;
  return false;
}

bool program_is_simulator(const char* path)
{
  struct program_info info;
  return program_info_read_file(path, &info) && info.is_executable && info.imports_smpi_init;
}

bool program_is_non_mpi(const char* path)
{
  struct program_info info;
  return g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) && program_info_read_file(path, &info) &&
         (info.is_script ||
          (info.is_executable && !info.has_mpi_init && !info.imports_smpi_init && !info.needs_other_mpi));
}

char* program_find_path(const char* name)
{
  if (strchr(name, '/') != nullptr)
    return g_strdup(name);
  /* For a name without a slash, the dynamic loader would search the library path. */
  g_autofree char* local_path = g_strconcat("./", name, nullptr);
  char* search_result =
      program_check_loadable(local_path, nullptr) || program_is_non_mpi(local_path) || program_is_simulator(local_path)
          ? nullptr
          : g_find_program_in_path(name);
  return search_result != nullptr ? search_result : g_steal_pointer(&local_path);
}
