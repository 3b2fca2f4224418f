/* Datatypes of SMPI whose elements are consecutive bytes.
 *
 * SMPI's own constructors return derived types, which it copies element by element and whose partial elements it drops.
 * These are instead built like its basic types. SMPI matches a duplicate as it matches the original, so each is marked
 * as a duplicate: of MPI_BYTE, to match any type. They get no Fortran id, so SMPI's leak report never lists them. */
#ifndef SMPI_LEAKS_SIMGRID_TRANSPORT_TYPES_H
#define SMPI_LEAKS_SIMGRID_TRANSPORT_TYPES_H

#include <smpi/smpi.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct transport_type_description {
  int64_t size;
  MPI_Datatype matched_as; /* a basic type */
  MPI_Datatype traced_as;  /* a predefined type; MPI_DATATYPE_NULL has the trace id of every derived type */
  bool is_derived;         /* SMPI then selects other reduction algorithms, and copies the data */
};

/* Returns a type with one reference. */
MPI_Datatype transport_type_new(struct transport_type_description description);

/* Returns `type`. */
MPI_Datatype transport_type_ref(MPI_Datatype type);
void transport_type_unref(MPI_Datatype type);

#ifdef __cplusplus
}
#endif

#endif
