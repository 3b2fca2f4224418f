/* Builds random nested datatypes. A seed gives the same sequence of calls with every correct MPI library. */
#ifndef RANDOM_TYPES_H
#define RANDOM_TYPES_H

#include <mpi.h>
#include <stdint.h>

struct random_type {
  MPI_Datatype handle;
  bool is_derived;
  bool has_markers;    /* of its lower and upper bounds */
  bool has_external32; /* MPICH converts all its basic types correctly */
};

/* With `has_only_ints`, MPI_INT is the only basic type of the following datatypes, and each element is aligned. */
void seed_generator(uint64_t seed, bool has_only_ints);

int draw_between(int min, int max);

struct random_type create_random_type(int depth);
void free_random_type(struct random_type* type);

#endif
