/* The calls that create, commit and free derived datatypes. */
#ifndef SMPI_LEAKS_DATATYPES_CONSTRUCTORS_H
#define SMPI_LEAKS_DATATYPES_CONSTRUCTORS_H

#include "runtime/objects/datatype.h"

void constructors_install_calls(void);

/* Returns contents whose only type is `old_type`. The caller fills the other arrays. */
struct type_contents* constructors_create_contents(int combiner, int64_t integer_count, int64_t address_count,
                                                   MPI_Datatype old_type);

/* Creates the type of `contents`, which it takes ownership of, and stores its handle. Returns an error code. */
int constructors_publish_type(struct type_contents* contents, MPI_Datatype* new_type);

#endif
