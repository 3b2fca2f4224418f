/* Parses the launcher's command line. */
#ifndef SMPI_LEAKS_CLI_COMMAND_LINE_H
#define SMPI_LEAKS_CLI_COMMAND_LINE_H

#include "cli/support/launch_config.h"

/* Initialises `config` from `argv`, which excludes the command's name. Invalid input is a fatal error. Exits after a
 * query option such as --help. */
void command_line_parse_argv(struct launch_config* config, char** argv);

#endif
