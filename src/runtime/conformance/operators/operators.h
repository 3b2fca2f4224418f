/* Implements the calls of this directory. */
#ifndef SMPI_LEAKS_OPERATORS_OPERATORS_H
#define SMPI_LEAKS_OPERATORS_OPERATORS_H

void operators_init(int rank_count);
void operators_destroy(void);

#endif
