/* smpi-leaks --merge: one report from the JSON reports of many runs. */
#ifndef SMPI_LEAKS_CLI_MERGE_COMMAND_H
#define SMPI_LEAKS_CLI_MERGE_COMMAND_H

#define MERGE_FLAG "--merge"

/* `argv` holds the command's arguments in any order, including MERGE_FLAG. Returns the exit code. Invalid input is a
 * fatal error. */
int merge_command_run_argv(char** argv);

#endif
