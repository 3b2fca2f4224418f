/* The handling of counts that several datatype calls share. */
#ifndef SMPI_LEAKS_DATATYPES_ARGUMENTS_H
#define SMPI_LEAKS_DATATYPES_ARGUMENTS_H

#include "runtime/conformance/environment/errors.h"
#include "runtime/objects/datatype.h"

/* Returns an error code. `name` is the parameter's. */
static inline int arguments_check_count(int64_t count, const char* name)
{
  return count >= 0 ? MPI_SUCCESS
                    : errors_describe_error(MPI_ERR_COUNT, "%s is %lld, which is negative", name, (long long)count);
}

/* Returns `value`, or MPI_UNDEFINED if an int cannot represent it. */
static inline int arguments_narrow_count(int64_t value)
{
  return value == (int)value ? (int)value : MPI_UNDEFINED;
}

#endif
