#include "runtime/conformance/datatypes/array_types.h"

#include "runtime/conformance/datatypes/arguments.h"
#include "runtime/conformance/datatypes/constructors.h"
#include "runtime/conformance/datatypes/type_maps.h"
#include "runtime/intercept/pipeline.h"

#include <string.h>

static int check_shape(int dimension_count, int order)
{
  if (dimension_count <= 0)
    return errors_describe_error(MPI_ERR_ARG, "ndims is %d, which is not positive", dimension_count);
  if (order != MPI_ORDER_C && order != MPI_ORDER_FORTRAN)
    return errors_describe_error(MPI_ERR_ARG, "order is %d, which is neither MPI_ORDER_C nor MPI_ORDER_FORTRAN", order);
  return MPI_SUCCESS;
}

static int check_element(const int* array, int index, int min, int max, const char* name)
{
  if (array[index] < min || array[index] > max)
    return errors_describe_error(MPI_ERR_ARG, "%s[%d] is %d, which is not between %d and %d", name, index, array[index],
                                 min, max);
  return MPI_SUCCESS;
}

/* Returns the end of the copy. */
static int* append_integers(int* destination, const int* source, int count)
{
  memcpy(destination, source, (size_t)count * sizeof *source);
  return destination + count;
}

/* The standard requires positive subsizes. MPICH also accepts 0, on which programs with empty partitions rely. */
static int create_subarray(int dimension_count, const int* sizes, const int* lengths, const int* starts, int order,
                           MPI_Datatype old_type, MPI_Datatype* new_type)
{
  RETURN_IF_ERROR(check_shape(dimension_count, order));
  for (int i = 0; i < dimension_count; i++) {
    RETURN_IF_ERROR(check_element(sizes, i, 0, INT_MAX, "array_of_sizes"));
    RETURN_IF_ERROR(check_element(lengths, i, 0, sizes[i], "array_of_subsizes"));
    RETURN_IF_ERROR(check_element(starts, i, 0, sizes[i] - lengths[i], "array_of_starts"));
  }
  struct type_contents* contents =
      constructors_create_contents(MPI_COMBINER_SUBARRAY, 3 * (int64_t)dimension_count + 2, 0, old_type);
  int* next = append_integers(contents->integers, &dimension_count, 1);
  next = append_integers(next, sizes, dimension_count);
  next = append_integers(next, lengths, dimension_count);
  next = append_integers(next, starts, dimension_count);
  *next = order;
  return constructors_publish_type(contents, new_type);
}

struct distribution {
  const int* sizes;
  const int* methods;
  const int* arguments;
  const int* process_counts;
};

static int check_dimension(struct distribution distribution, int i)
{
  RETURN_IF_ERROR(check_element(distribution.sizes, i, 1, INT_MAX, "array_of_gsizes"));
  RETURN_IF_ERROR(check_element(distribution.process_counts, i, 1, INT_MAX, "array_of_psizes"));
  int process_count = distribution.process_counts[i];
  struct cyclic_distribution cyclic = type_maps_decode_distribution(distribution.methods[i], distribution.arguments[i],
                                                                    distribution.sizes[i], process_count);
  if (cyclic.method != MPI_DISTRIBUTE_BLOCK && cyclic.method != MPI_DISTRIBUTE_CYCLIC &&
      cyclic.method != MPI_DISTRIBUTE_NONE)
    return errors_describe_error(MPI_ERR_ARG, "array_of_distribs[%d] is %d, which is no distribution", i,
                                 cyclic.method);
  if (cyclic.length <= 0)
    return errors_describe_error(MPI_ERR_ARG, "array_of_dargs[%d] is %d, which is not positive", i, (int)cyclic.length);
  if (cyclic.method == MPI_DISTRIBUTE_BLOCK && cyclic.length * process_count < distribution.sizes[i])
    return errors_describe_error(MPI_ERR_ARG,
                                 "array_of_dargs[%d] is %d, so the blocks of %d processes do not cover %d elements", i,
                                 (int)cyclic.length, process_count, distribution.sizes[i]);
  return MPI_SUCCESS;
}

static int check_distribution(int size, int rank, int dimension_count, struct distribution distribution)
{
  if (rank < 0 || rank >= size)
    return errors_describe_error(MPI_ERR_ARG, "rank is %d, and size is %d", rank, size);
  int64_t grid_size = 1;
  for (int i = 0; i < dimension_count && grid_size <= size; i++) {
    RETURN_IF_ERROR(check_dimension(distribution, i));
    grid_size *= distribution.process_counts[i];
  }
  if (grid_size != size)
    return errors_describe_error(MPI_ERR_ARG, "size is %d, which is not the product of array_of_psizes", size);
  return MPI_SUCCESS;
}

static int create_darray(int size, int rank, int dimension_count, const int* sizes, const int* methods,
                         const int* arguments, const int* process_counts, int order, MPI_Datatype old_type,
                         MPI_Datatype* new_type)
{
  RETURN_IF_ERROR(check_shape(dimension_count, order));
  if (sizes == nullptr || methods == nullptr)
    return errors_describe_error(MPI_ERR_ARG, "array_of_%s is a null pointer",
                                 sizes == nullptr ? "gsizes" : "distribs");
  if (arguments == nullptr || process_counts == nullptr)
    return errors_describe_error(MPI_ERR_ARG, "array_of_%s is a null pointer",
                                 arguments == nullptr ? "dargs" : "psizes");
  RETURN_IF_ERROR(check_distribution(size, rank, dimension_count,
                                     (struct distribution){sizes, methods, arguments, process_counts}));
  struct type_contents* contents =
      constructors_create_contents(MPI_COMBINER_DARRAY, 4 * (int64_t)dimension_count + 4, 0, old_type);
  int* next = append_integers(contents->integers, (int[]){size, rank, dimension_count}, 3);
  next = append_integers(next, sizes, dimension_count);
  next = append_integers(next, methods, dimension_count);
  next = append_integers(next, arguments, dimension_count);
  next = append_integers(next, process_counts, dimension_count);
  *next = order;
  return constructors_publish_type(contents, new_type);
}

void array_types_install_calls(void)
{
  PIPELINE_IMPLEMENT(Type_create_subarray, create_subarray);
  pipeline_set_implementation(CALL_Type_create_darray, (function)create_darray);
}
