/* Writes the reports that the options request, and determines the exit status. Call format_init and
 * text_report_set_printer first. */
#ifndef SMPI_LEAKS_FORMATS_REPORT_OUTPUT_H
#define SMPI_LEAKS_FORMATS_REPORT_OUTPUT_H

#include "common/options/options.h"
#include "report/formats/report_writers.h"

/* Does nothing if `path` is nullptr. On failure it prints an error and returns false, and report_output_get_exit_status
 * reflects that. */
bool report_output_write_file(const char* path, report_writer* writer, const struct result* result);

/* Writes the files and prints the text report. A baseline is replaced only after MPI_Finalize and exit status 0. */
void report_output_write_all(const struct result* result, const struct options* options);

/* Returns the exit status of the process. `status` is that of the program. */
int report_output_get_exit_status(const struct result* result, const struct options* options, int status);

#endif
