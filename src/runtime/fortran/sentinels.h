/* The constants that Fortran passes by address, such as MPI_IN_PLACE. SMPI's mpif.h names symbols of SimGrid, and the
 * module's interfaces name those of sentinels.c. */
#ifndef SMPI_LEAKS_FORTRAN_SENTINELS_H
#define SMPI_LEAKS_FORTRAN_SENTINELS_H

#include "common/branch_hints.h"
#include "common/mpi/constants.h"

#include <glib.h>
#include <smpi/smpi.h>

#pragma GCC visibility push(default)
extern MPI_Fint mpi_bottom_, mpi_in_place_, mpi_status_ignore_, mpi_statuses_ignore_;
extern MPI_Fint smpi_leaks_fortran_bottom_, smpi_leaks_fortran_in_place_, smpi_leaks_fortran_unweighted_,
    smpi_leaks_fortran_weights_empty_;
extern MPI_Fint smpi_leaks_fortran_codes_ignore_;
extern char smpi_leaks_fortran_argv_[], smpi_leaks_fortran_argvs_[];
extern MPI_Status smpi_leaks_fortran_status_ignore_, smpi_leaks_fortran_statuses_ignore_;
#pragma GCC visibility pop

/* Maps the common blocks that binaries have for themselves to the above. It is nullptr if there are none: see
 * common/mpi/fortran_sentinels.h. */
extern GHashTable* sentinel_copies;

static inline void* sentinels_resolve_copy(const void* address)
{
  void* original = UNLIKELY(sentinel_copies != nullptr) ? g_hash_table_lookup(sentinel_copies, address) : nullptr;
  return original != nullptr ? original : (void*)address;
}

static inline void* sentinels_convert_buffer(void* address)
{
  address = sentinels_resolve_copy(address);
  if (address == &smpi_leaks_fortran_in_place_ || address == &mpi_in_place_)
    return MPI_IN_PLACE;
  return address == &smpi_leaks_fortran_bottom_ || address == &mpi_bottom_ ? MPI_BOTTOM : address;
}

static inline MPI_Status* sentinels_convert_status(const void* address)
{
  address = sentinels_resolve_copy(address);
  bool is_ignored = address == &smpi_leaks_fortran_status_ignore_ || address == &smpi_leaks_fortran_statuses_ignore_ ||
                    address == &mpi_status_ignore_ || address == &mpi_statuses_ignore_;
  return is_ignored ? MPI_STATUS_IGNORE : (MPI_Status*)address;
}

static inline int* sentinels_convert_weights(int* address)
{
  address = sentinels_resolve_copy(address);
  if (address == &smpi_leaks_fortran_unweighted_)
    return SMPI_LEAKS_UNWEIGHTED;
  return address == &smpi_leaks_fortran_weights_empty_ ? MPI_WEIGHTS_EMPTY : address;
}

#endif
