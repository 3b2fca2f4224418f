/* Reports a fatal signal, and then lets it terminate the process.
 *
 * One handler serves all signals whose default action is fatal. It resumes a guarded memory read that has faulted,
 * calls the program's handler if there is one, and otherwise reports the termination under a watchdog timer. An
 * interrupt that arrives while the table lock is held is postponed until the lock is released. */
#ifndef SMPI_LEAKS_LIFECYCLE_SIGNAL_HANDLERS_H
#define SMPI_LEAKS_LIFECYCLE_SIGNAL_HANDLERS_H

/* Installs the handlers for the lifetime of the process. */
void signal_handlers_init(void);

#endif
