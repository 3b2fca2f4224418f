/* The hooks of malloc, realloc, operator new and the other allocators. They record only the application's blocks. */
#ifndef SMPI_LEAKS_INTERCEPT_ALLOCATORS_H
#define SMPI_LEAKS_INTERCEPT_ALLOCATORS_H

#include <glib.h>

void allocators_add_hooks(GArray* hooks);

#endif
