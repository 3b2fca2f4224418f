/* The writers of report files. Each writes a complete file for a run or a merge. Call format_init first. */
#ifndef SMPI_LEAKS_FORMATS_REPORT_WRITERS_H
#define SMPI_LEAKS_FORMATS_REPORT_WRITERS_H

#include "report/model/result.h"

#include <stdio.h>

typedef void report_writer(const struct result* result, FILE* file);

report_writer write_json_report;
report_writer write_sarif_report;
report_writer write_html_report;

/* Writes suppression rules that cover exactly the findings, including the suppressed ones. */
report_writer write_baseline;

#endif
