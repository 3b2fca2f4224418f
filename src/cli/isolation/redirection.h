/* Executes a run's file system calls in its file view. The kernel executes a call that reaches the right entry by
 * itself. The launcher executes the others, on translated paths, and passes the results back. */
#ifndef SMPI_LEAKS_ISOLATION_REDIRECTION_H
#define SMPI_LEAKS_ISOLATION_REDIRECTION_H

#include "cli/isolation/file_access.h"

/* Responds to the call and returns nullptr, or returns why it cannot be redirected and leaves it without a response. */
char* redirection_handle_access(const struct file_access* file_access);

#endif
