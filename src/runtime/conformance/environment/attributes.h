/* The attributes of one object, and their callbacks.
 *
 * A value keeps the type with which it was set. C reads a value from Fortran through a pointer to it, and Fortran reads
 * a pointer from C as an integer. A callback may change any attribute, so none is referenced across it. */
#ifndef SMPI_LEAKS_ENVIRONMENT_ATTRIBUTES_H
#define SMPI_LEAKS_ENVIRONMENT_ATTRIBUTES_H

#include "runtime/objects/keyval.h"

#include <glib.h>

struct attribute_value {
  enum attribute_type type;
  union {
    intptr_t wide; /* a pointer or an MPI_Aint */
    int narrow;
  };
};

/* The zero value is empty. */
struct attribute_list {
  GQueue order;          /* the oldest first, without the predefined attributes */
  GHashTable* by_number; /* by the number of the keyval */
};

void attributes_init(int rank_count);
void attributes_destroy(void);

struct attribute_value attribute_value_from_integer(enum attribute_type type, intptr_t integer);

/* Returns what an interface with `reader_type` sees of `value`, which must stay at its address. */
intptr_t attribute_value_read(const struct attribute_value* value, enum attribute_type reader_type);

/* Runs no callback. */
void attribute_list_clear(struct attribute_list* list);

/* Returns nullptr if `list` has no attribute with the keyval `number`. */
const struct attribute_value* attribute_list_find_value(const struct attribute_list* list, int number);

void attribute_list_set_predefined(struct attribute_list* list, int number, struct attribute_value value);

/* These return the error code of a failed callback, whose attribute then remains. The callbacks receive `handle`. */
int attribute_list_set_value(struct attribute_list* list, const void* handle, struct keyval* keyval,
                             struct attribute_value value);
int attribute_list_delete_value(struct attribute_list* list, const void* handle, int number);
int attribute_list_delete_all(struct attribute_list* list, const void* handle); /* the newest first */

/* After a failure, it deletes the copies that it has made, with `destination_handle`. */
int attribute_list_copy_all(const struct attribute_list* source, const void* source_handle,
                            struct attribute_list* destination, const void* destination_handle);

#endif
