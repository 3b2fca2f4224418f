/* Redirects dlopen, dlsym and dladdr to the calling rank's copies. */
#ifndef SMPI_LEAKS_PRIVATIZATION_DL_HOOKS_H
#define SMPI_LEAKS_PRIVATIZATION_DL_HOOKS_H

#include <glib.h>

/* Appends to `hooks`, an array of struct hook. copies_init must have succeeded. */
void dl_hooks_add(GArray* hooks);

#endif
