/* The HTML report's plots of live handles over simulated time, one for each kind that the program used. */
#ifndef SMPI_LEAKS_FORMATS_HTML_PLOT_H
#define SMPI_LEAKS_FORMATS_HTML_PLOT_H

#include "report/model/run_result.h"

#include <stdio.h>

void html_plot_write_timelines(FILE* file, const struct run_result* run);

#endif
