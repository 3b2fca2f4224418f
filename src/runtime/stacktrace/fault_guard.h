/* Recovers from faults in code that reads memory which the program may have unmapped or overwritten. */
#ifndef SMPI_LEAKS_STACKTRACE_FAULT_GUARD_H
#define SMPI_LEAKS_STACKTRACE_FAULT_GUARD_H

/* Calls `callback` with `context`. Returns false if a fault aborted it. Guards nest. */
bool fault_guard_run_callback(void (*callback)(void* context), void* context);

/* Whether the calling thread is inside fault_guard_run_callback. */
bool fault_guard_is_active(void);

/* Makes the innermost fault_guard_run_callback return false. The handler of SIGSEGV and SIGBUS must unblock those
 * signals before it calls this. */
void fault_guard_abort_callback(void);

#endif
