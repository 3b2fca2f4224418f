/* Derives the type map of each combiner from the arguments of its constructor. */
#ifndef SMPI_LEAKS_DATATYPES_TYPE_MAPS_H
#define SMPI_LEAKS_DATATYPES_TYPE_MAPS_H

#include "runtime/objects/datatype.h"

/* Returns a new reference to the type that the valid `contents` describe, or nullptr if its size or a bound exceeds the
 * range of MPI_Aint. Takes ownership of `contents`. */
struct datatype* type_maps_create_type(struct type_contents* contents);

/* A dimension of MPI_Type_create_darray, as the cyclic distribution that is equivalent to it. */
struct cyclic_distribution {
  int method;     /* SMPI's value of the MPI_DISTRIBUTE_* constant, unless it is invalid */
  int64_t length; /* of the blocks of consecutive indices */
};

/* `method` and `argument` have the values of either mpi.h. */
struct cyclic_distribution type_maps_decode_distribution(int method, int argument, int global_size, int process_count);

#endif
