/* Implements the calls of this directory. */
#ifndef SMPI_LEAKS_REQUESTS_REQUESTS_H
#define SMPI_LEAKS_REQUESTS_REQUESTS_H

void requests_init(int rank_count);
void requests_destroy(void);

#endif
