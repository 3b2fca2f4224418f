/* mpiexec runs several programs as one job (MPMD) when colons separate them. SMPI would run only the first. */
#ifndef SMPI_LEAKS_CLI_MPMD_H
#define SMPI_LEAKS_CLI_MPMD_H

/* A lone ":" in the null-terminated `arguments` of `program` is a fatal error, unless a "--" precedes it. */
void mpmd_reject_separator(const char* program, char** arguments);

#endif
