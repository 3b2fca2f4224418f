/* Reads the reports and directories that are given to a merge. */
#ifndef SMPI_LEAKS_MERGE_MERGE_INPUTS_H
#define SMPI_LEAKS_MERGE_MERGE_INPUTS_H

#include "common/options/options.h"
#include "report/model/merged_result.h"

/* Adds each distinct run in `paths`, which is terminated by nullptr, to `merged`, and records the unreadable inputs
 * there. Calls fatal_error if an output of `options` would overwrite an input. */
void merge_inputs_read_paths(char** paths, const struct options* options, struct merged_result* merged);

#endif
