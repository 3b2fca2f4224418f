/* Keeps the module's signal handler in front of the program's.
 *
 * sigaction and signal are intercepted. For each interposed signal, the action that the program requests is stored and
 * returned to it, while the kernel gets the module's handler with the program's flags and mask. The module's handler
 * then calls the program's. The state is static and needs no initialization; signal_dispositions_restore_action undoes
 * the interposition of a signal. */
#ifndef SMPI_LEAKS_LIFECYCLE_SIGNAL_DISPOSITIONS_H
#define SMPI_LEAKS_LIFECYCLE_SIGNAL_DISPOSITIONS_H

#include <glib.h>
#include <signal.h>

typedef void signal_handler(int number, siginfo_t* info, void* context);

/* Installs `handler` for the signal `number`, and keeps it installed when the program changes the action. If
 * `is_current_handler_fatal`, an existing handler, such as SimGrid's, is treated as the default action. */
void signal_dispositions_interpose_handler(int number, signal_handler* handler, bool is_current_handler_fatal);

void signal_dispositions_add_hooks(GArray* hooks);

/* Whether the program has a handler for the signal `number`, so that the run may continue. */
bool signal_dispositions_has_handler(int number);

/* Whether the module's handler runs on the alternate stack although the program's action lacks SA_ONSTACK. */
bool signal_dispositions_needs_thread_stack(int number, const ucontext_t* context);

/* Makes the kernel deliver the next signal `number` on the thread's own stack. */
void signal_dispositions_disable_alternate_stack(int number);

/* Calls the program's handler with the semantics of the kernel's delivery. */
void signal_dispositions_run_handler(int number, siginfo_t* info, void* context);

/* Removes the module's handler for the signal `number`, and installs the program's action. */
void signal_dispositions_restore_action(int number);

#endif
