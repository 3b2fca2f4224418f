/* The calls that the module does not support: the rows with FLAG_UNSUPPORTED, MPI_T, and SMPI's stubs of MPI 4. Each
 * ends the run whatever the error handler, since a program would treat an error code as a fault of its own. */
#ifndef SMPI_LEAKS_ENVIRONMENT_UNSUPPORTED_CALLS_H
#define SMPI_LEAKS_ENVIRONMENT_UNSUPPORTED_CALLS_H

#include <glib.h>

void unsupported_calls_init(void);

/* Appends `reached_call` to `names`, and then in alphabetical order the other unsupported calls that the loaded program
 * and its libraries import. The strings are not copied. */
void unsupported_calls_list_imports(const char* reached_call, GPtrArray* names);

#endif
