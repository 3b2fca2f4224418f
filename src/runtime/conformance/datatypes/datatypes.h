/* Implements the calls of this directory. */
#ifndef SMPI_LEAKS_DATATYPES_DATATYPES_H
#define SMPI_LEAKS_DATATYPES_DATATYPES_H

void datatypes_init(int rank_count);
void datatypes_destroy(void);

#endif
