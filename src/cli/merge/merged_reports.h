/* Writes the reports of many runs, for --merge and for an exploration. */
#ifndef SMPI_LEAKS_CLI_MERGED_REPORTS_H
#define SMPI_LEAKS_CLI_MERGED_REPORTS_H

#include "common/options/options.h"
#include "report/model/merged_result.h"

/* Returns the suppression rules of `options`; nullptr if there is no suppression file, or with `error` set. */
GPtrArray* merge_read_suppressions(const struct options* options, GError** error);

/* Applies `rules`, which may be nullptr, aggregates the runs of `merged`, and writes the reports of `options`. */
void merge_write_reports(struct merged_result* merged, const struct options* options, GPtrArray* rules,
                         bool is_reproducible);

#endif
