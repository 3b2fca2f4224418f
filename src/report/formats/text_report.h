/* The text report. */
#ifndef SMPI_LEAKS_FORMATS_TEXT_REPORT_H
#define SMPI_LEAKS_FORMATS_TEXT_REPORT_H

#include "report/model/result.h"

/* `print_message` receives each message without its final newline. Messages are coloured if stderr is a terminal. */
void text_report_set_printer(void (*print_message)(const char* text));

/* Lists the `max_listed` largest source locations. */
void text_report_print_result(const struct result* result, guint max_listed);

/* `finding` is a single finding or a sum by line. */
void text_report_print_finding(const struct finding* finding);

void text_report_print_limit_violation(const struct limit_violation* violation);

/* Returns the text of text_report_print_finding, without colour. The caller frees it. */
char* text_report_format_finding(const struct finding* finding);

#endif
