/* Attribute keys. The program knows a keyval by a positive number, which is unique among all ranks and kinds of object
 * and is never reused. Each attribute holds a reference, so a freed keyval exists until its last attribute is deleted.
 */
#ifndef SMPI_LEAKS_OBJECTS_KEYVAL_H
#define SMPI_LEAKS_OBJECTS_KEYVAL_H

#include "runtime/objects/object.h"

/* Far from the integers that a program commonly stores, so that an uninitialized variable is rarely a keyval. */
enum { KEYVAL_FIRST_NUMBER = 0x4b560000 };

/* The type of an attribute value in the interface that a call or a callback uses. */
enum attribute_type : uint8_t {
  ATTRIBUTE_POINTER, /* C */
  ATTRIBUTE_AINT,    /* Fortran */
  ATTRIBUTE_INT      /* Fortran's MPI-1 calls */
};

struct keyval {
  struct mpi_object object;
  int number;
  enum kind object_kind;             /* KIND_COMMUNICATOR, KIND_DATATYPE or KIND_WINDOW */
  enum attribute_type callback_type; /* also of `extra_state` */
  bool duplicates_value;             /* its copy callback is a predefined MPI_*_DUP_FN */
  void (*copy_callback)(void);       /* nullptr if it is predefined, like `delete_callback` */
  void (*delete_callback)(void);
  void* extra_state;
};

/* Returns a keyval with one reference and without callbacks, or nullptr if the numbers are exhausted. */
struct keyval* keyval_new(enum kind object_kind);

/* Returns the number of keyvals that have been created. */
uint32_t keyval_get_count(void);

/* Returns nullptr unless the keyval `number` exists. It may be freed. */
struct keyval* keyval_from_number(int number);

#endif
