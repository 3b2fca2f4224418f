/* SimGrid loads the system's libstdc++ and libgcc_s before the program, which may need those of a newer compiler. */
#ifndef SMPI_LEAKS_SUPPORT_COMPILER_RUNTIMES_H
#define SMPI_LEAKS_SUPPORT_COMPILER_RUNTIMES_H

#include <glib.h>

/* Appends to `paths` each of these libraries that `program` would load as an ordinary executable, if it is newer than
 * the one that SimGrid loads in `environment`, which is the one that smpirun has set. */
void compiler_runtimes_find_newer(const char* program, char** environment, GPtrArray* paths);

#endif
