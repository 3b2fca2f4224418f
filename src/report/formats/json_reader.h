/* Reads a run or a merge from its JSON report, of this release or an earlier one. */
#ifndef SMPI_LEAKS_FORMATS_JSON_READER_H
#define SMPI_LEAKS_FORMATS_JSON_READER_H

#include "report/model/merged_result.h"

/* Returns a result for result_free. Returns nullptr and sets `error` if `path` is unreadable or is not a valid report.
 */
struct result* json_reader_read_report(const char* path, GError** error);

#endif
