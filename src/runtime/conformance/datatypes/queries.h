/* The calls that describe a datatype, an address, or the amount of data in a status. */
#ifndef SMPI_LEAKS_DATATYPES_QUERIES_H
#define SMPI_LEAKS_DATATYPES_QUERIES_H

void queries_install_calls(void);

#endif
