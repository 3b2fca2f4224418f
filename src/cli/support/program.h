/* Finds, classifies and validates the user's program before it runs. */
#ifndef SMPI_LEAKS_SUPPORT_PROGRAM_H
#define SMPI_LEAKS_SUPPORT_PROGRAM_H

#include <glib.h>

/* Returns false and sets `error` if `path` is missing, or if SMPI cannot load it. */
bool program_check_loadable(const char* path, GError** error);

/* Whether --build may write `path`: it replaces only an empty file or an SMPI program. */
bool program_check_build_target(const char* path, GError** error);

/* Whether `path` is a script, or an executable without MPI symbols and libraries. */
bool program_is_non_mpi(const char* path);

/* Whether `path` is a SimGrid simulator that starts SMPI instances itself. */
bool program_is_simulator(const char* path);

/* Returns the path of the program `name`: as given, in the working directory, or on PATH. The caller frees it. */
char* program_find_path(const char* name);

#endif
