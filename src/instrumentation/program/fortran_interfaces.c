/* Tells the module how this binary was built. The compiler wrappers link it into each MPI program and library. */
#include "common/mpi/fortran_sentinels.h"

/* The binary has the Fortran constants of the module's interfaces, and not SMPI's. */
[[gnu::visibility("default")]] const char smpi_leaks_has_own_interfaces = 1;

/* A library need not be linked with the module. */
#pragma weak smpi_leaks_register_fortran_sentinels
#define DECLARE_SENTINEL(name) [[gnu::weak, gnu::visibility("default")]] extern char smpi_leaks_fortran_##name##_[];
FORTRAN_SENTINELS(DECLARE_SENTINEL)

[[gnu::constructor]] static void register_sentinels(void)
{
#define LIST_SENTINEL(name) smpi_leaks_fortran_##name##_,
  if (smpi_leaks_register_fortran_sentinels != nullptr)
    smpi_leaks_register_fortran_sentinels((void* const[]){FORTRAN_SENTINELS(LIST_SENTINEL)});
}
