/* Decodes datatypes, and prints them in a form that does not depend on an MPI library's constants. */
#ifndef DESCRIBE_TYPES_H
#define DESCRIBE_TYPES_H

#include <mpi.h>
#include <stdio.h>

/* Prints the constructors of `type`, from its envelope and contents. */
void print_constructors(FILE* output, MPI_Datatype type);

void print_bounds(FILE* output, MPI_Datatype type);

/* The first whole basic elements of an array of a datatype. */
struct prefix {
  int byte_count;
  int basic_count;
};

/* Returns the longest prefix that has at most `max_byte_count` bytes, from the contents of `type`. */
struct prefix find_prefix(MPI_Datatype type, int max_byte_count);

#endif
