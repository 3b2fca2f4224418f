/* The integers by which Fortran denotes handles.
 *
 * A predefined handle has a small constant id. An object gets its id on first use: an index into one table, plus a base
 * that ordinary data is unlikely to contain. The id denotes the object for as long as its memory exists, also in the
 * quarantine. So a stale id converts to the stale C handle, and is diagnosed like it. Only then is the index reused. */
#ifndef SMPI_LEAKS_OBJECTS_FORTRAN_IDS_H
#define SMPI_LEAKS_OBJECTS_FORTRAN_IDS_H

#include "runtime/objects/object.h"

#include <smpi/smpi.h>

enum : MPI_Fint {
  FORTRAN_ID_COMM_SELF = -2,
  FORTRAN_ID_GROUP_EMPTY = -2,
  FORTRAN_ID_INVALID = -3, /* of a C value that is no handle */
  FORTRAN_ID_FIRST_OBJECT = -0x73a50000
};

/* The values are those of SMPI's mpif.h. */
static inline MPI_Fint fortran_ids_get_null_id(enum kind kind)
{
  return kind == KIND_FILE ? 0 : -1;
}

/* Returns the id of `handle`, which may be null or predefined. */
MPI_Fint fortran_ids_get_id(enum kind kind, const void* handle);

/* Returns the C handle of `id`. If `id` denotes nothing of `kind`, that is the address of zeros, which is no handle. */
void* fortran_ids_get_handle(enum kind kind, MPI_Fint id);

/* Returns the number of ids from FORTRAN_ID_FIRST_OBJECT on that have been used. */
uint32_t fortran_ids_get_count(void);

/* Returns the object of any kind that has `id`, or nullptr. */
struct mpi_object* fortran_ids_find_object(MPI_Fint id);

#endif
