/* The command that started a simulation, for the replay of a finding. */
#ifndef SMPI_LEAKS_OPTIONS_LAUNCH_COMMAND_H
#define SMPI_LEAKS_OPTIONS_LAUNCH_COMMAND_H

/* Returns the argv of the smpirun or smpi-leaks that started this process, beginning with that name, and stores its
 * working directory in `directory`. If there is none, the argv is empty and `directory` is unchanged. */
char** launch_command_find(char** directory);

#endif
