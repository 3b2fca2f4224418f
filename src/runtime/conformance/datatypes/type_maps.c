#include "runtime/conformance/datatypes/type_maps.h"

#include "common/mpi/constants.h"
#include "runtime/objects/datatype_builder.h"

#include <glib.h>

/* Makes `slice`, which may be nullptr, span `size` elements of `element`, and releases `element`. */
static struct datatype* finish_dimension(struct datatype* slice, struct datatype* element, int64_t size)
{
  int64_t extent = 0;
  if (__builtin_mul_overflow(size, element->extent, &extent))
    g_clear_pointer(&slice, object_unref);
  object_unref(element);
  return datatype_set_bounds(slice, 0, extent);
}

/* Returns the dimension whose index varies the `step`th fastest. */
static int get_dimension(int step, int dimension_count, int order)
{
  return order == MPI_ORDER_C ? dimension_count - 1 - step : step;
}

static struct datatype* create_subarray(const struct type_contents* contents)
{
  int dimension_count = contents->integers[0];
  const int* sizes = contents->integers + 1;
  const int* lengths = sizes + dimension_count;
  const int* starts = lengths + dimension_count;
  int order = starts[dimension_count];
  struct datatype* type = object_ref(contents->types[0]);
  for (int step = 0; step < dimension_count && type != nullptr; step++) {
    int i = get_dimension(step, dimension_count, order);
    type = finish_dimension(datatype_create_strided(type, (struct strided_blocks){starts[i], lengths[i], 1, 0, true}),
                            type, sizes[i]);
  }
  return type;
}

struct cyclic_distribution type_maps_decode_distribution(int method, int argument, int global_size, int process_count)
{
  bool is_default = argument == MPI_DISTRIBUTE_DFLT_DARG;
  if (method == SMPI_LEAKS_DISTRIBUTE_BLOCK || method == SMPI_LEAKS_DISTRIBUTE_CYCLIC) {
    is_default = argument == SMPI_LEAKS_DISTRIBUTE_DFLT_DARG;
    method = method == SMPI_LEAKS_DISTRIBUTE_BLOCK ? MPI_DISTRIBUTE_BLOCK : MPI_DISTRIBUTE_CYCLIC;
  }
  if (method == MPI_DISTRIBUTE_NONE)
    return (struct cyclic_distribution){method, global_size};
  int64_t default_length = method == MPI_DISTRIBUTE_CYCLIC ? 1 : (global_size - 1) / process_count + 1;
  return (struct cyclic_distribution){method, is_default ? default_length : argument};
}

/* Returns the blocks of `length` elements, one of each `process_count`, that the process `coordinate` has among
 * `global_size` elements. The last may be shorter. */
static struct datatype* create_cyclic_slice(struct datatype* element, int64_t global_size, int64_t length,
                                            int coordinate, int process_count)
{
  int64_t start = coordinate * length;
  int64_t stride = process_count * length;
  int64_t count = start + length > global_size ? 0 : (global_size - start - length) / stride + 1;
  int64_t last_start = start + count * stride;
  struct datatype* whole_blocks =
      datatype_create_strided(element, (struct strided_blocks){start, length, count, stride, true});
  if (whole_blocks == nullptr || last_start >= global_size)
    return whole_blocks;
  struct datatype* slice = datatype_create_listed(
      &(struct block_list){2, (int[]){1, (int)(global_size - last_start)}, .displacements = (int[]){0, (int)last_start},
                           .elements = (struct datatype*[]){whole_blocks, element}});
  object_unref(whole_blocks);
  return slice;
}

static struct datatype* create_darray(const struct type_contents* contents)
{
  int rank = contents->integers[1];
  int dimension_count = contents->integers[2];
  const int* sizes = contents->integers + 3;
  const int* distributions = sizes + dimension_count;
  const int* arguments = distributions + dimension_count;
  const int* process_counts = arguments + dimension_count;
  int order = process_counts[dimension_count];
  /* The process grid is in row-major order for either `order`. */
  int rank_stride = order == MPI_ORDER_C ? 1 : contents->integers[0];
  struct datatype* type = object_ref(contents->types[0]);
  for (int step = 0; step < dimension_count && type != nullptr; step++) {
    int i = get_dimension(step, dimension_count, order);
    rank_stride /= order == MPI_ORDER_C ? 1 : process_counts[i];
    int coordinate = rank / rank_stride % process_counts[i];
    rank_stride *= order == MPI_ORDER_C ? process_counts[i] : 1;
    int64_t length = type_maps_decode_distribution(distributions[i], arguments[i], sizes[i], process_counts[i]).length;
    type = finish_dimension(create_cyclic_slice(type, sizes[i], length, coordinate, process_counts[i]), type, sizes[i]);
  }
  return type;
}

static struct datatype* create_resized(const struct type_contents* contents)
{
  struct datatype* type = datatype_create_strided(contents->types[0], (struct strided_blocks){.length = 1, .count = 1});
  type->has_addresses = true;
  return datatype_set_bounds(type, contents->addresses[0], contents->addresses[1]);
}

static struct datatype* create_listed(const struct type_contents* contents)
{
  int combiner = contents->combiner;
  const int* integers = contents->integers;
  struct block_list list = {integers[0], .byte_displacements = contents->addresses};
  bool has_one_length = combiner == MPI_COMBINER_INDEXED_BLOCK || combiner == MPI_COMBINER_HINDEXED_BLOCK;
  if (has_one_length)
    list.length = integers[1];
  else
    list.lengths = integers + 1;
  if (combiner == MPI_COMBINER_INDEXED || combiner == MPI_COMBINER_INDEXED_BLOCK)
    list.displacements = integers + 1 + (has_one_length ? 1 : list.count);
  if (combiner == MPI_COMBINER_STRUCT)
    list.elements = contents->types;
  else
    list.element = contents->types[0];
  return datatype_create_listed(&list);
}

static struct datatype* create_type_map(const struct type_contents* contents)
{
  const int* integers = contents->integers;
  switch (contents->combiner) {
    case MPI_COMBINER_DUP:
      return datatype_create_strided(contents->types[0], (struct strided_blocks){.length = 1, .count = 1});
    case MPI_COMBINER_CONTIGUOUS:
      return datatype_create_strided(contents->types[0], (struct strided_blocks){.length = integers[0], .count = 1});
    case MPI_COMBINER_VECTOR:
      return datatype_create_strided(contents->types[0],
                                     (struct strided_blocks){0, integers[1], integers[0], integers[2], true});
    case MPI_COMBINER_HVECTOR:
      return datatype_create_strided(contents->types[0],
                                     (struct strided_blocks){0, integers[1], integers[0], contents->addresses[0]});
    case MPI_COMBINER_RESIZED:
      return create_resized(contents);
    case MPI_COMBINER_SUBARRAY:
      return create_subarray(contents);
    case MPI_COMBINER_DARRAY:
      return create_darray(contents);
    default:
      return create_listed(contents);
  }
}

struct datatype* type_maps_create_type(struct type_contents* contents)
{
  struct datatype* type = create_type_map(contents);
  if (type != nullptr)
    type->contents = contents;
  else
    type_contents_free(contents);
  return type;
}
