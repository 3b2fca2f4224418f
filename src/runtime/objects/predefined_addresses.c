/* Defines the symbols whose addresses are the predefined handles of the module's mpi.h. */
#include "common/mpi/constants.h"

#define DEFINE_HANDLE(name) void* smpi_leaks_##name[4];
SMPI_LEAKS_PREDEFINED_HANDLES(DEFINE_HANDLE)
