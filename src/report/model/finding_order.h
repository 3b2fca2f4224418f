/* Sort orders of findings. */
#ifndef SMPI_LEAKS_MODEL_FINDING_ORDER_H
#define SMPI_LEAKS_MODEL_FINDING_ORDER_H

#include "report/model/finding.h"

/* Comparators for arrays of pointers to findings. Each compares kind, call, and more of the stack than the previous
 * one. */
int findings_compare_lines(gconstpointer first, gconstpointer second);          /* the innermost line */
int findings_compare_sources(gconstpointer first, gconstpointer second);        /* all lines and functions */
int findings_compare_visible_frames(gconstpointer first, gconstpointer second); /* their objects */
int findings_compare_all_frames(gconstpointer first, gconstpointer second);     /* the frames that reports hide */

/* Reachable leaks come last, and before them one-off leaks. Then heap findings follow the others, and are ordered by
 * descending bytes instead of counts. */
void findings_sort_by_size(GPtrArray* list);
void findings_sort_by_stack(GPtrArray* list);

#endif
