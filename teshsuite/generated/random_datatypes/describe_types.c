#include "describe_types.h"

enum { MAX_ARGUMENTS = 32 };

static const char* get_combiner_name(int combiner)
{
#define COMBINER(name)                                                                                                 \
  {                                                                                                                    \
    MPI_COMBINER_##name, #name                                                                                         \
  }
  static const struct {
    int value;
    const char* name;
  } combiners[] = {COMBINER(DUP),     COMBINER(CONTIGUOUS), COMBINER(VECTOR),        COMBINER(HVECTOR),
                   COMBINER(INDEXED), COMBINER(HINDEXED),   COMBINER(INDEXED_BLOCK), COMBINER(HINDEXED_BLOCK),
                   COMBINER(STRUCT),  COMBINER(SUBARRAY),   COMBINER(DARRAY),        COMBINER(RESIZED)};
  for (size_t i = 0; i < sizeof combiners / sizeof *combiners; i++) {
    if (combiners[i].value == combiner)
      return combiners[i].name;
  }
  return "unknown";
}

/* Returns the name of the constant at `index` of the `count` integers, or nullptr if that is a number. */
static const char* get_constant_name(int combiner, const int* integers, int count, int index)
{
  int value = integers[index];
  if ((combiner == MPI_COMBINER_SUBARRAY || combiner == MPI_COMBINER_DARRAY) && index == count - 1)
    return value == MPI_ORDER_C ? "C" : "FORTRAN";
  if (combiner != MPI_COMBINER_DARRAY || index < 3)
    return nullptr;
  int array = (index - 3) / integers[2];
  if (array == 1 && value != MPI_DISTRIBUTE_NONE)
    return value == MPI_DISTRIBUTE_BLOCK ? "BLOCK" : "CYCLIC";
  if (array == 1)
    return "NONE";
  return array == 2 && value == MPI_DISTRIBUTE_DFLT_DARG ? "DEFAULT" : nullptr;
}

struct contents {
  int combiner;
  int integer_count;
  int address_count;
  int type_count;
  int integers[MAX_ARGUMENTS];
  MPI_Aint addresses[MAX_ARGUMENTS];
  MPI_Datatype types[MAX_ARGUMENTS];
};

static struct contents get_envelope(MPI_Datatype type)
{
  struct contents contents = {};
  MPI_Type_get_envelope(type, &contents.integer_count, &contents.address_count, &contents.type_count,
                        &contents.combiner);
  return contents;
}

static struct contents get_contents(MPI_Datatype type)
{
  struct contents contents = get_envelope(type);
  if (contents.combiner != MPI_COMBINER_NAMED)
    MPI_Type_get_contents(type, contents.integer_count, contents.address_count, contents.type_count, contents.integers,
                          contents.addresses, contents.types);
  return contents;
}

static void free_contents(struct contents* contents)
{
  for (int i = 0; i < contents->type_count; i++) {
    if (get_envelope(contents->types[i]).combiner != MPI_COMBINER_NAMED)
      MPI_Type_free(&contents->types[i]);
  }
}

void print_constructors(FILE* output, MPI_Datatype type)
{
  struct contents contents = get_contents(type);
  if (contents.combiner == MPI_COMBINER_NAMED) {
    char name[MPI_MAX_OBJECT_NAME];
    int length = 0;
    MPI_Type_get_name(type, name, &length);
    fputs(name, output);
    return;
  }
  fprintf(output, "%s(", get_combiner_name(contents.combiner));
  for (int i = 0; i < contents.integer_count; i++) {
    const char* name = get_constant_name(contents.combiner, contents.integers, contents.integer_count, i);
    if (name != nullptr)
      fprintf(output, "%s ", name);
    else
      fprintf(output, "%d ", contents.integers[i]);
  }
  for (int i = 0; i < contents.address_count; i++)
    fprintf(output, "@%ld ", (long)contents.addresses[i]);
  for (int i = 0; i < contents.type_count; i++) {
    fputs(i == 0 ? "" : " ", output);
    print_constructors(output, contents.types[i]);
  }
  fputs(")", output);
  free_contents(&contents);
}

static int get_size(MPI_Datatype type)
{
  int size = 0;
  MPI_Type_size(type, &size);
  return size;
}

static void append_prefix(struct prefix* prefix, struct prefix part, int repetition_count)
{
  prefix->byte_count += repetition_count * part.byte_count;
  prefix->basic_count += repetition_count * part.basic_count;
}

/* As find_prefix, within one element. */
static struct prefix find_prefix_of_element(MPI_Datatype type, int max_byte_count)
{
  struct contents contents = get_contents(type);
  int size = get_size(type);
  if (contents.combiner == MPI_COMBINER_NAMED) {
    bool is_pair = type == MPI_2INT || type == MPI_SHORT_INT || type == MPI_DOUBLE_INT;
    int value_size = is_pair ? size - (int)sizeof(int) : size;
    if (max_byte_count == size)
      return (struct prefix){size, is_pair ? 2 : 1};
    return max_byte_count >= value_size ? (struct prefix){value_size, 1} : (struct prefix){};
  }
  struct prefix prefix = {};
  for (int i = 0; i < contents.type_count && max_byte_count > 0; i++) {
    int block_size =
        contents.combiner == MPI_COMBINER_STRUCT ? contents.integers[1 + i] * get_size(contents.types[i]) : size;
    append_prefix(&prefix, find_prefix(contents.types[i], block_size < max_byte_count ? block_size : max_byte_count),
                  1);
    max_byte_count -= block_size;
  }
  free_contents(&contents);
  return prefix;
}

struct prefix find_prefix(MPI_Datatype type, int max_byte_count)
{
  if (max_byte_count == 0)
    return (struct prefix){};
  int size = get_size(type);
  struct prefix prefix = find_prefix_of_element(type, max_byte_count % size);
  append_prefix(&prefix, find_prefix_of_element(type, size), max_byte_count / size);
  return prefix;
}

void print_bounds(FILE* output, MPI_Datatype type)
{
  MPI_Count size = 0;
  MPI_Count bounds[4];
  MPI_Type_size_x(type, &size);
  MPI_Type_get_extent_x(type, &bounds[0], &bounds[1]);
  MPI_Type_get_true_extent_x(type, &bounds[2], &bounds[3]);
  fprintf(output, "size %lld, lb %lld, extent %lld, true lb %lld, true extent %lld\n", (long long)size,
          (long long)bounds[0], (long long)bounds[1], (long long)bounds[2], (long long)bounds[3]);
}
