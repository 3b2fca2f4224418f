/* The validation of the arguments of group, communicator and topology calls that their roles do not determine. Each
 * function returns an error code, and describes the error with the name `parameter`. */
#ifndef SMPI_LEAKS_COMMUNICATORS_ARGUMENT_CHECKS_H
#define SMPI_LEAKS_COMMUNICATORS_ARGUMENT_CHECKS_H

#include "runtime/conformance/environment/errors.h"
#include "runtime/objects/communicator.h"

int require_intracommunicator(const struct communicator* communicator, const char* parameter);
int require_intercommunicator(const struct communicator* communicator, const char* parameter);

/* Requires that the communicator `comm` has a topology of this `kind`, and stores that in `*topology`. */
int require_topology(MPI_Comm comm, int kind, const struct topology** topology);

int require_non_negative(int value, const char* parameter, int error_class);

/* Requires that `array` is not null, unless its `length` is 0. */
int require_array(const void* array, int64_t length, const char* parameter);

/* These require ranks from 0 to `size` - 1. */
int require_rank(int rank, int size, const char* parameter);
int require_ranks(const int* array, int length, int size, const char* parameter);

/* Copies `length` elements of `values` to `array`, which require_array must accept. */
int copy_output_array(const int* values, int length, int* array, const char* parameter);

#endif
