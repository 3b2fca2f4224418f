#include "random_types.h"

#include <stdlib.h>

enum { MAX_BLOCKS = 4, MAX_DIMENSIONS = 3 };

static uint64_t rng_state;
static bool uses_only_ints;

void seed_generator(uint64_t seed, bool has_only_ints)
{
  rng_state = seed * 0x9e3779b97f4a7c15U;
  uses_only_ints = has_only_ints;
}

int draw_between(int min, int max)
{
  rng_state = rng_state * 6364136223846793005U + 1442695040888963407U;
  return min + (int)((rng_state >> 33) % (uint64_t)(max - min + 1));
}

static bool draw_one_in(int outcome_count)
{
  return draw_between(1, outcome_count) == 1;
}

static int draw_count(void)
{
  return draw_one_in(24) ? 0 : draw_between(1, MAX_BLOCKS);
}

static MPI_Aint draw_gap(void)
{
  return draw_one_in(2) ? 0 : draw_between(0, 3) * (uses_only_ints ? (int)sizeof(int) : 1 << draw_between(0, 3));
}

/* MPI_LONG_DOUBLE is omitted: MPICH does not copy its padding, so the checksums would differ. */
static struct random_type draw_basic_type(void)
{
  const struct random_type types[] = {
      {MPI_INT, .has_external32 = true},
      {MPI_CHAR, .has_external32 = true},
      {MPI_BYTE, .has_external32 = true},
      {MPI_SHORT, .has_external32 = true},
      {MPI_FLOAT, .has_external32 = true},
      {MPI_DOUBLE, .has_external32 = true},
      {MPI_LONG, .has_external32 = true},
      {MPI_C_FLOAT_COMPLEX, .has_external32 = true},
      {MPI_2INT}, /* MPICH crashes on the external32 size of a pair */
      {MPI_SHORT_INT},
      {MPI_DOUBLE_INT},
  };
  return types[uses_only_ints ? 0 : draw_between(0, sizeof types / sizeof *types - 1)];
}

static MPI_Aint get_extent(MPI_Datatype type)
{
  MPI_Aint lower_bound = 0;
  MPI_Aint extent = 0;
  MPI_Type_get_extent(type, &lower_bound, &extent);
  return extent;
}

/* Returns a distance at which blocks of `length` elements do not overlap. */
static MPI_Aint get_span(MPI_Datatype type, int length)
{
  MPI_Aint true_lower_bound = 0;
  MPI_Aint true_extent = 0;
  MPI_Type_get_true_extent(type, &true_lower_bound, &true_extent);
  return length == 0 ? 0 : true_extent + (length - 1) * labs(get_extent(type));
}

struct blocks {
  int count;
  int lengths[MAX_BLOCKS];
  int displacements[MAX_BLOCKS];
  MPI_Aint byte_displacements[MAX_BLOCKS];
  MPI_Datatype types[MAX_BLOCKS];
};

/* Most lists are disjoint, in the order of their indices or in a rotation of it. */
static void draw_displacements(struct blocks* blocks)
{
  int first = draw_one_in(2) ? 0 : draw_between(0, MAX_BLOCKS);
  int next = draw_one_in(2) ? 0 : draw_between(-3, 3);
  MPI_Aint next_byte = next * draw_gap();
  for (int step = 0; step < blocks->count; step++) {
    int i = (first + step) % blocks->count;
    blocks->displacements[i] = next;
    blocks->byte_displacements[i] = next_byte;
    next += draw_one_in(20) ? 0 : blocks->lengths[i] + draw_between(0, 1);
    next_byte += get_span(blocks->types[i], blocks->lengths[i]) + draw_gap();
  }
}

static MPI_Datatype create_indexed(MPI_Datatype element)
{
  bool has_one_length = draw_one_in(2);
  int length = draw_count();
  struct blocks blocks = {draw_count()};
  for (int i = 0; i < blocks.count; i++) {
    blocks.lengths[i] = has_one_length ? length : draw_count();
    blocks.types[i] = element;
  }
  draw_displacements(&blocks);
  MPI_Datatype type = MPI_DATATYPE_NULL;
  bool in_elements = draw_one_in(2);
  if (has_one_length && in_elements)
    MPI_Type_create_indexed_block(blocks.count, length, blocks.displacements, element, &type);
  else if (has_one_length)
    MPI_Type_create_hindexed_block(blocks.count, length, blocks.byte_displacements, element, &type);
  else if (in_elements)
    MPI_Type_indexed(blocks.count, blocks.lengths, blocks.displacements, element, &type);
  else
    MPI_Type_create_hindexed(blocks.count, blocks.lengths, blocks.byte_displacements, element, &type);
  return type;
}

static MPI_Datatype create_vector(MPI_Datatype element)
{
  int count = draw_count();
  int length = draw_count();
  int sign = draw_one_in(4) ? -1 : 1;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  if (draw_one_in(2))
    MPI_Type_vector(count, length, sign * (length + draw_between(0, 2)), element, &type);
  else
    MPI_Type_create_hvector(count, length, sign * (get_span(element, length) + draw_gap()), element, &type);
  return type;
}

static MPI_Datatype create_resized(MPI_Datatype element)
{
  MPI_Aint lower_bound = draw_gap();
  lower_bound -= draw_gap();
  MPI_Aint extent = draw_one_in(8) ? 0 : get_span(element, 1);
  extent += draw_gap();
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_create_resized(element, lower_bound, draw_one_in(8) ? -extent : extent, &type);
  return type;
}

static MPI_Datatype create_subarray(MPI_Datatype element)
{
  int sizes[MAX_DIMENSIONS];
  int lengths[MAX_DIMENSIONS];
  int starts[MAX_DIMENSIONS];
  int dimension_count = draw_between(1, MAX_DIMENSIONS);
  for (int i = 0; i < dimension_count; i++) {
    sizes[i] = draw_between(1, 4);
    lengths[i] = draw_between(1, sizes[i]);
    starts[i] = draw_between(0, sizes[i] - lengths[i]);
  }
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_create_subarray(dimension_count, sizes, lengths, starts, draw_one_in(2) ? MPI_ORDER_C : MPI_ORDER_FORTRAN,
                           element, &type);
  return type;
}

static MPI_Datatype create_darray(MPI_Datatype element)
{
  const int all_distributions[] = {MPI_DISTRIBUTE_NONE, MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC};
  int sizes[MAX_DIMENSIONS];
  int distributions[MAX_DIMENSIONS];
  int arguments[MAX_DIMENSIONS];
  int process_counts[MAX_DIMENSIONS];
  int dimension_count = draw_between(1, MAX_DIMENSIONS);
  int grid_size = 1;
  for (int i = 0; i < dimension_count; i++) {
    sizes[i] = draw_between(1, 18 / dimension_count);
    distributions[i] = all_distributions[draw_between(0, 2)];
    process_counts[i] = distributions[i] == MPI_DISTRIBUTE_NONE ? 1 : draw_between(1, 3);
    int min_length = distributions[i] == MPI_DISTRIBUTE_BLOCK ? (sizes[i] - 1) / process_counts[i] + 1 : 1;
    arguments[i] = draw_one_in(2) ? MPI_DISTRIBUTE_DFLT_DARG : draw_between(min_length, min_length + 2);
    /* MPICH's true bounds are wrong for a process that has only a partial block of a cyclic distribution. */
    if (distributions[i] == MPI_DISTRIBUTE_CYCLIC && arguments[i] != MPI_DISTRIBUTE_DFLT_DARG &&
        sizes[i] < arguments[i] * process_counts[i])
      sizes[i] += arguments[i] * process_counts[i];
    grid_size *= process_counts[i];
  }
  int rank = draw_between(0, grid_size - 1);
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_create_darray(grid_size, rank, dimension_count, sizes, distributions, arguments, process_counts,
                         draw_one_in(2) ? MPI_ORDER_C : MPI_ORDER_FORTRAN, element, &type);
  return type;
}

/* Excludes two kinds of element. An empty one adds nothing to a type map, but in MPICH it extends the bounds. An array
 * of one with a negative extent is packed from the wrong addresses by MPICH. */
static struct random_type create_element(int depth)
{
  for (;;) {
    struct random_type element = create_random_type(depth);
    int size = 0;
    MPI_Type_size(element.handle, &size);
    if (size != 0 && get_extent(element.handle) >= 0)
      return element;
    free_random_type(&element);
  }
}

static bool has_one_type(const struct blocks* blocks)
{
  MPI_Datatype type = MPI_DATATYPE_NULL;
  for (int i = 0; i < blocks->count; i++) {
    if (blocks->lengths[i] != 0 && type != MPI_DATATYPE_NULL && blocks->types[i] != type)
      return false;
    type = blocks->lengths[i] != 0 ? blocks->types[i] : type;
  }
  return true;
}

static struct random_type create_struct(int depth)
{
  struct random_type members[MAX_BLOCKS];
  /* MPICH crashes on the external32 size of a struct of different basic types. */
  struct random_type type = {.is_derived = true, .has_external32 = uses_only_ints};
  struct blocks blocks = {draw_count()};
  for (int i = 0; i < blocks.count; i++) {
    members[i] = create_element(draw_between(0, depth - 1));
    blocks.lengths[i] = draw_count();
    blocks.types[i] = members[i].handle;
    type.has_markers |= members[i].has_markers;
  }
  draw_displacements(&blocks);
  MPI_Type_create_struct(blocks.count, blocks.lengths, blocks.byte_displacements, blocks.types, &type.handle);
  for (int i = 0; i < blocks.count; i++)
    free_random_type(&members[i]);
  /* In the standard, the markers of a member override the other members and the padding. MPICH ignores markers in a
   * struct, and does not pad one whose members have one type, so those bounds are replaced. */
  if (type.has_markers || has_one_type(&blocks)) {
    type.has_markers = true;
    MPI_Datatype unbounded = type.handle;
    type.handle = create_resized(unbounded);
    MPI_Type_free(&unbounded);
  }
  return type;
}

static MPI_Datatype create_contiguous(MPI_Datatype element)
{
  MPI_Datatype type = MPI_DATATYPE_NULL;
  if (draw_one_in(3))
    MPI_Type_dup(element, &type);
  else
    MPI_Type_contiguous(draw_count(), element, &type);
  return type;
}

struct random_type create_random_type(int depth)
{
  static const struct {
    MPI_Datatype (*create)(MPI_Datatype element);
    bool sets_markers;
  } constructors[] = {{create_contiguous}, {create_vector},        {create_vector},         {create_indexed},
                      {create_indexed},    {create_resized, true}, {create_subarray, true}, {create_darray, true}};
  if (depth == 0)
    return draw_basic_type();
  if (draw_one_in(4))
    return create_struct(depth);
  struct random_type element = create_element(depth - 1);
  /* MPICH treats a distributed array as one of different basic types, and aborts when it accumulates or converts one.
   */
  int index = draw_between(0, (int)(sizeof constructors / sizeof *constructors) - (uses_only_ints ? 2 : 1));
  struct random_type type = {constructors[index].create(element.handle), true,
                             element.has_markers || constructors[index].sets_markers,
                             element.has_external32 && constructors[index].create != create_darray};
  free_random_type(&element);
  return type;
}

void free_random_type(struct random_type* type)
{
  if (type->is_derived)
    MPI_Type_free(&type->handle);
}
