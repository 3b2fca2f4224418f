/* Symbolization needs more stack than a rank or a signal handler may have, and it opens files. The module therefore
 * maps one large stack and reserves a few file descriptors at start-up. To run a callback, it pauses the computation
 * timer, switches to that stack, disables the signal stack and releases the descriptors; afterwards it reverts each
 * step. A nested callback is called directly. */
#ifndef SMPI_LEAKS_STACKTRACE_AUXILIARY_STACK_H
#define SMPI_LEAKS_STACKTRACE_AUXILIARY_STACK_H

/* Ends the process if the stack cannot be mapped. */
void auxiliary_stack_init(void);
void auxiliary_stack_destroy(void);

/* Calls `callback` with `context` on the auxiliary stack. Its CPU time is not charged to the simulated clock. */
void auxiliary_stack_run_callback(void (*callback)(void* context), void* context);

/* The same under a fault guard, for reading debug information that may be corrupt. */
void auxiliary_stack_run_guarded_callback(void (*callback)(void* context), void* context);

#endif
