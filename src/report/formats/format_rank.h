/* Formats ranks. The caller frees the results. */
#ifndef SMPI_LEAKS_FORMATS_FORMAT_RANK_H
#define SMPI_LEAKS_FORMATS_FORMAT_RANK_H

#include <glib.h>

/* "ranks 0-3,5", for per-rank counts */
char* format_ranks(const GArray* entries);

/* "rank 2" */
char* format_rank(int rank);

#endif
