/* The objects of the named datatypes, which are created on first use and last until the process exits. */
#include "common/mpi/constants.h"
#include "runtime/objects/datatype_builder.h"

#include <glib.h>
#include <string.h>

/* libsimgrid exports these, but smpi.h declares them under other names or not at all. */
extern SMPI_Datatype smpi_MPI_PACKED, smpi_MPI_CXX_FLOAT_COMPLEX, smpi_MPI_CXX_DOUBLE_COMPLEX,
    smpi_MPI_CXX_LONG_DOUBLE_COMPLEX;

/* The owner of a handle, as the prefix of its symbol. */
#define HANDLE_OF_SMPI(symbol, module_symbol) ((MPI_Datatype) & (symbol))
#define HANDLE_OF_MODULE(symbol, module_symbol) ((MPI_Datatype)(module_symbol))

enum { MAX_NAMED_TYPES = 96 };

struct datatype* named_type_buckets[NAMED_TYPE_BUCKET_COUNT];

static struct {
  struct datatype* all[MAX_NAMED_TYPES];
  int count;
} named_types;

static struct datatype** find_bucket(MPI_Datatype handle)
{
  size_t index = datatype_hash_handle(handle);
  while (named_type_buckets[index] != nullptr && named_type_buckets[index]->handle != handle)
    index = (index + 1) % NAMED_TYPE_BUCKET_COUNT;
  return &named_type_buckets[index];
}

static struct datatype* register_type(struct datatype* type, MPI_Datatype handle, const char* name)
{
  g_assert(named_types.count < MAX_NAMED_TYPES);
  type->handle = handle;
  type->name = name;
  type->is_predefined = type->is_committed = true;
  named_types.all[named_types.count++] = *find_bucket(handle) = object_publish_handle(type);
  return type;
}

static struct datatype* find_by_name(const char* name)
{
  struct datatype* const* type = named_types.all;
  while (strcmp((*type)->name, name) != 0)
    type++;
  return *type;
}

static struct datatype* create_basic_type(size_t size, size_t alignment, enum element_class element_class,
                                          int external_size, MPI_Datatype transport_type)
{
  struct datatype* type = datatype_new();
  type->size = type->extent = type->true_extent = (int64_t)size;
  type->alignment = (uint8_t)alignment;
  type->element_class = element_class;
  type->uniform_element = type;
  type->basic_count = 1;
  type->external_size = external_size;
  type->transport_type = transport_type;
  return type;
}

static struct datatype* create_pair_type(const char* value_name, const char* index_name)
{
  struct datatype* members[] = {find_by_name(value_name), find_by_name(index_name)};
  MPI_Aint displacements[] = {0, MAX(members[0]->size, members[1]->alignment)};
  struct datatype* type = datatype_create_listed(
      &(struct block_list){G_N_ELEMENTS(members), .length = 1, .byte_displacements = displacements, members});
  type->element_class = ELEMENT_PAIR;
  type->uniform_element = type;
  type->has_addresses = false;
  memcpy(type->pair_members, members, sizeof members);
  return type;
}

[[gnu::cold]] static void create_named_types(void)
{
#define BASIC(owner, name, c_type, element_class, external_size, transport_type)                                       \
  register_type(create_basic_type(sizeof(c_type), alignof(c_type), ELEMENT_##element_class, external_size,             \
                                  &smpi_##transport_type),                                                             \
                HANDLE_OF_##owner(smpi_##name, smpi_leaks_##name), #name);
#define PAIR(owner, name, value, index)                                                                                \
  register_type(create_pair_type(#value, #index), HANDLE_OF_##owner(smpi_##name, smpi_leaks_##name), #name);
#define MARKER(name, flag) register_type(datatype_new(), &smpi_##name, #name)->flag = true;
#include "runtime/objects/datatype_names.def"
#undef BASIC
#undef PAIR
#undef MARKER
  /* Of two synonyms, the standard lists these as the names. */
  find_by_name("MPI_LONG_LONG")->name = "MPI_LONG_LONG_INT";
  find_by_name("MPI_C_FLOAT_COMPLEX")->name = "MPI_C_COMPLEX";
}

struct datatype* datatype_find_by_handle(MPI_Datatype handle)
{
  if (UNLIKELY(named_types.count == 0))
    create_named_types();
  struct datatype* type = *find_bucket(handle);
  return type != nullptr ? type : object_from_handle(KIND_DATATYPE, handle);
}
