/* The command as smpirun's -wrapper: starts smpimain with the module preloaded. */
#ifndef SMPI_LEAKS_CLI_SMPIRUN_WRAPPER_H
#define SMPI_LEAKS_CLI_SMPIRUN_WRAPPER_H

/* Whether smpirun has built `argv`: smpimain, optionally after a debugger, and its arguments. */
bool is_smpirun_command(char** argv);

[[noreturn]] void smpirun_wrapper_exec_command(char** argv);

#endif
