/* The calls that create, query and free windows, and that attach memory to them. */
#ifndef SMPI_LEAKS_RMA_WINDOW_CALLS_H
#define SMPI_LEAKS_RMA_WINDOW_CALLS_H

void window_calls_init(void);
void window_calls_destroy(void);

#endif
