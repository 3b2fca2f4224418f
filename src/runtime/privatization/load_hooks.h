/* Intercepts the loading and unloading of code by SMPI and the program. */
#ifndef SMPI_LEAKS_PRIVATIZATION_LOAD_HOOKS_H
#define SMPI_LEAKS_PRIVATIZATION_LOAD_HOOKS_H

#include <glib.h>

/* Appends to `hooks`, and starts library privatization. `command` holds the program, its arguments and nullptr, and
 * must outlive the simulation. */
void load_hooks_init(GArray* hooks, GPtrArray* command);

#endif
