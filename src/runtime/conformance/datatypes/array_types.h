/* The constructors of subarrays and distributed arrays. */
#ifndef SMPI_LEAKS_DATATYPES_ARRAY_TYPES_H
#define SMPI_LEAKS_DATATYPES_ARRAY_TYPES_H

void array_types_install_calls(void);

#endif
