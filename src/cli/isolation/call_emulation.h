/* Executes a run's file system call in the launcher, on paths that are translated to the run's file view. */
#ifndef SMPI_LEAKS_CLI_CALL_EMULATION_H
#define SMPI_LEAKS_CLI_CALL_EMULATION_H

#include "cli/isolation/file_access.h"

/* Copies the call's input from the caller and its output back. Returns its result, or a negated errno value. */
long emulate_call(const struct file_access* file_access);

#endif
