/* The end of a rank. The program's main function is wrapped. A rank that returns from it, or calls exit, first runs its
 * exit handlers. If it still has a request or a window, it then blocks until the last rank ends: SimGrid would cancel
 * its transfers, and crash or abort in their peers. */
#ifndef SMPI_LEAKS_LIFECYCLE_DEFERRED_EXIT_H
#define SMPI_LEAKS_LIFECYCLE_DEFERRED_EXIT_H

#include <glib.h>

/* Intercepts the return from the program's main function. */
void deferred_exit_add_hooks(GArray* hooks);

/* For a rank that calls exit. As exit does not unwind the stack, this ends the rank from the frame above main. It
 * returns only if main has not been entered, or has returned. */
void deferred_exit_end_rank(int status);

#endif
