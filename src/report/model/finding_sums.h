/* Sums of findings, largest first. The parts of a sum are ordered by descending count, then by stack length. A sum has
 * the counts of the run in which its parts have the largest total. */
#ifndef SMPI_LEAKS_MODEL_FINDING_SUMS_H
#define SMPI_LEAKS_MODEL_FINDING_SUMS_H

#include "report/model/finding.h"

/* Returns one sum for each kind, call and stack, regardless of the object that the code is linked into. */
GPtrArray* findings_sum_by_stack(const GPtrArray* list);

/* Returns one sum for each kind, call and innermost source line: a "location" of the text, HTML and SARIF reports. */
GPtrArray* findings_sum_by_line(const GPtrArray* list);

#endif
