/* The name, attributes, error handler and hints of a communicator, datatype, window or file. This component implements
 * the calls that set and get the first three. `object` begins with a struct mpi_object. */
#ifndef SMPI_LEAKS_ENVIRONMENT_PROPERTIES_H
#define SMPI_LEAKS_ENVIRONMENT_PROPERTIES_H

#include <smpi/smpi.h>

/* For a new communicator, and for a new file, whose `parent` is nullptr and stands for MPI_FILE_NULL. */
void properties_inherit_errhandler(void* object, const void* parent);

/* These run the program's callbacks, and return their error code. `handle` is what the callbacks receive. */
int properties_copy_attributes(void* source, const void* handle, void* destination);
int properties_delete_attributes(void* object, const void* handle);

/* Gives `object` the value of a predefined keyval, such as MPI_WIN_SIZE. C reads a pointer to an int or an MPI_Aint, or
 * for MPI_WIN_BASE the value itself. */
void properties_set_predefined_attribute(void* object, int keyval, MPI_Aint value);

/* Adds the entries of `info`, which may be MPI_INFO_NULL, to the hints of `object`. */
void properties_merge_hints(void* object, MPI_Info info);
void properties_copy_hints(const void* source, void* destination);
void properties_set_hint(void* object, const char* key, const char* value);

/* Returns nullptr if `object` has no such hint. */
const char* properties_get_hint(const void* object, const char* key);

/* Returns a new info object for the program, with the hints of `object`. */
MPI_Info properties_publish_hints(const void* object);

#endif
