/* The source locations of the calls that take or return a struct in memory by value. */
#ifndef SMPI_LEAKS_FILTER_AGGREGATE_CALLS_H
#define SMPI_LEAKS_FILTER_AGGREGATE_CALLS_H

#include <glib.h>
#include <stdio.h>

/* Reads the output of -fdump-tree-optimized-lineno-raw-uid. GCC writes none for a source without functions, so a
 * missing `dump_path` gives an empty set. */
GHashTable* aggregate_calls_read_dump(const char* dump_path);

/* A `column` of 0 matches every column. The file is not compared: a redundant check of an access is harmless. */
bool aggregate_calls_has_location(GHashTable* calls, unsigned long line, unsigned long column);

#endif
