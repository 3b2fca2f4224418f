/* The calls that pack and unpack, natively and in external32. */
#ifndef SMPI_LEAKS_DATATYPES_PACK_CALLS_H
#define SMPI_LEAKS_DATATYPES_PACK_CALLS_H

void pack_calls_install(void);

#endif
