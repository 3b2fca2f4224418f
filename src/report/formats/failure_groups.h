/* Groups the runs of a merge that failed or were checked incompletely. Runs of the same command with the same
 * termination form one group. */
#ifndef SMPI_LEAKS_FORMATS_FAILURE_GROUPS_H
#define SMPI_LEAKS_FORMATS_FAILURE_GROUPS_H

#include "report/model/merged_result.h"

/* Each group is a GArray of guint run indexes. The result is empty if `merged` is nullptr. */
GPtrArray* failure_groups_build(const struct merged_result* merged);

/* Returns the run that represents `group`. */
static inline const struct run_result* failure_group_get_first_run(const struct merged_result* merged,
                                                                   const GArray* group)
{
  return merged->runs->pdata[g_array_index(group, guint, 0)];
}

#endif
