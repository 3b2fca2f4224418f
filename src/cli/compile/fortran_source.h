/* gfortran prefers the module files in the directory of a source to those of the current build, and does not recognise
 * some suffixes. So the launcher compiles a copy, whose line marker gives the diagnostics and the debug information the
 * path of the original. */
#ifndef SMPI_LEAKS_CLI_FORTRAN_SOURCE_H
#define SMPI_LEAKS_CLI_FORTRAN_SOURCE_H

#include "cli/support/workspace.h"

/* Copies `source` into `workspace`, and returns the path of the copy. `source_index` makes that path unique. */
char* copy_fortran_source(const struct workspace* workspace, const char* source, guint source_index);

#endif
