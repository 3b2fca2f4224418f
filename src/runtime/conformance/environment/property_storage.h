/* Where the properties of an object are stored: in the object, or for a predefined datatype, which all ranks share, in
 * a table of the calling rank. `object` begins with a struct mpi_object. */
#ifndef SMPI_LEAKS_ENVIRONMENT_PROPERTY_STORAGE_H
#define SMPI_LEAKS_ENVIRONMENT_PROPERTY_STORAGE_H

#include "runtime/conformance/environment/attributes.h"
#include "runtime/conformance/environment/hints.h"
#include "runtime/intercept/call.h"

struct object_properties {
  char* name; /* nullptr for the default, like `errhandler` */
  struct mpi_object* errhandler;
  struct attribute_list attributes;
  struct hints hints;
};

void property_storage_init(int rank_count);
void property_storage_destroy(void);

/* Returns nullptr if `object` has no properties yet. */
struct object_properties* property_storage_find(const void* object);

struct object_properties* property_storage_get_or_create(void* object);

/* Returns the predefined datatypes that have properties on the calling rank. The caller frees the list. */
GList* property_storage_list_predefined_types(void);

/* Returns the object of the first argument of `call`: a communicator, datatype, window or file. It is nullptr for
 * MPI_FILE_NULL. */
struct mpi_object* property_storage_get_argument(const struct call* call);

/* Returns the handle by which the program knows `object`, which may be nullptr. */
const void* property_storage_get_handle(const struct mpi_object* object);

#endif
