/* The launcher has smpirun compute the simulation's command line, and executes that itself, because smpirun would split
 * the program's arguments, intercept signals and print on stdout. For this, smpirun's -wrapper is the command with
 * RECORDING_FLAG. */
#ifndef SMPI_LEAKS_LAUNCH_COMMAND_RECORDING_H
#define SMPI_LEAKS_LAUNCH_COMMAND_RECORDING_H

#include <glib.h>

#define RECORDING_FLAG "--record-command"

/* Saves `argv` and the environment in $TMPDIR, and returns an exit code. */
int save_recorded_command(char** argv);

/* Reads the record in `directory`. Returns false if smpirun ran no command. The caller frees both results. */
bool load_recorded_command(const char* directory, char*** argv, char*** environment);

#endif
