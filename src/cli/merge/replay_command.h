/* The shell command that repeats a run. */
#ifndef SMPI_LEAKS_MERGE_REPLAY_COMMAND_H
#define SMPI_LEAKS_MERGE_REPLAY_COMMAND_H

#include "report/model/run_result.h"

/* If the report of `run` has no launch command, the result is a command that prints that report again. */
char* format_replay_command(const struct run_result* run);

#endif
