#include "runtime/fortran/sentinels.h"

#include "common/mpi/fortran_sentinels.h"

/* The linker prefers a definition to the common block of mpif.h only if it is initialized. It warns unless that has the
 * alignment of the widest vector, which gfortran gives to each common block. */
#define COMMON_BLOCK [[gnu::visibility("default")]] alignas(64)

COMMON_BLOCK MPI_Fint smpi_leaks_fortran_bottom_ = 1, smpi_leaks_fortran_in_place_ = 1,
                      smpi_leaks_fortran_unweighted_ = 1, smpi_leaks_fortran_weights_empty_ = 1,
                      smpi_leaks_fortran_codes_ignore_ = 1;
COMMON_BLOCK char smpi_leaks_fortran_argv_[] = " ", smpi_leaks_fortran_argvs_[] = " ";
COMMON_BLOCK MPI_Status smpi_leaks_fortran_status_ignore_ = {MPI_ANY_SOURCE},
                        smpi_leaks_fortran_statuses_ignore_ = {MPI_ANY_SOURCE};

/* The mpi module has other types for these two than mpi_f08, so it must use other names. */
#pragma GCC visibility push(default)
[[gnu::alias("smpi_leaks_fortran_status_ignore_")]] extern MPI_Status smpi_leaks_fortran_status_array_;
[[gnu::alias("smpi_leaks_fortran_statuses_ignore_")]] extern MPI_Status smpi_leaks_fortran_statuses_array_;
#pragma GCC visibility pop

GHashTable* sentinel_copies;

void smpi_leaks_register_fortran_sentinels(void* const* addresses)
{
#define LIST_SENTINEL(name) &smpi_leaks_fortran_##name##_,
  void* const originals[] = {FORTRAN_SENTINELS(LIST_SENTINEL)};
  for (size_t i = 0; i < G_N_ELEMENTS(originals); i++) {
    if (addresses[i] == originals[i])
      continue;
    if (sentinel_copies == nullptr)
      sentinel_copies = g_hash_table_new(nullptr, nullptr);
    g_hash_table_insert(sentinel_copies, addresses[i], originals[i]);
  }
}
