/* The calls that set and query a file's view. */
#ifndef SMPI_LEAKS_IO_VIEW_CALLS_H
#define SMPI_LEAKS_IO_VIEW_CALLS_H

void view_calls_init(void);

#endif
