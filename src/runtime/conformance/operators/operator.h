/* Reduction operators. */
#ifndef SMPI_LEAKS_OPERATORS_OPERATOR_H
#define SMPI_LEAKS_OPERATORS_OPERATOR_H

#include "runtime/conformance/operators/kernels.h"

struct reduction_operator {
  struct mpi_object object;
  enum operator_code code;
  bool is_commutative;
  bool is_fortran; /* `user_function` takes the Fortran id of the datatype */
  MPI_User_function* user_function;
  MPI_Op smpi_handle; /* of a predefined operator */
  const char* name;
};

/* Returns nullptr unless `handle` is an operator. The result may be freed. */
struct reduction_operator* operator_from_handle(MPI_Op handle);

/* Whether `op` is defined for `type`: by the standard, by SMPI, or for the one basic type that `type` is built from. */
bool operator_accepts_type(const struct reduction_operator* op, const struct datatype* type);

/* Returns an error unless a reduction, as opposed to a one-sided call, may apply `op` to `type`. */
int operator_validate_reduction(const struct reduction_operator* op, const struct datatype* type);

/* Computes `inout` = `in` op `inout` for `count` packed elements of `type`. `op` may be MPI_REPLACE or MPI_NO_OP. */
void operator_apply_packed(const struct reduction_operator* op, struct datatype* type, const void* in, void* inout,
                           int64_t count);

#endif
