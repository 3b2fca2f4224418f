#include "runtime/conformance/collectives/staged_blocks.h"

#include "runtime/conformance/datatypes/packing.h"
#include "runtime/conformance/datatypes/staging.h"
#include "runtime/simgrid/sim.h"

#include <limits.h>

/* SMPI rejects a null buffer unless all counts of the call are 0. */
static char empty_buffer;

/* SMPI may skip parts of folded memory, except for a derived type. */
static bool needs_copy(const struct block_list* list, struct transport_element element)
{
  return list->has_types || list->is_in_place || !list->type->is_dense || list->type->size == 0 ||
         (!list->type->is_predefined && sim_is_folded_memory(list->argument)) || element.forces_copy;
}

/* SMPI divides by the size of a datatype, so an empty one is replaced. */
static struct transport_element select_element(struct datatype* type, struct transport_element element)
{
  if (element.size != 0)
    return element;
  if (type->size == 0)
    return (struct transport_element){1, MPI_BYTE};
  return (struct transport_element){type->size, staging_get_transport_type(type)};
}

static struct staged_blocks present_in_place(const struct block_list* list, struct transport_element element)
{
  uintptr_t address = (list->argument == MPI_BOTTOM ? 0 : (uintptr_t)list->argument) + list->type->true_lower_bound;
  if (element.size == 0)
    return (struct staged_blocks){address != 0 ? (void*)address : &empty_buffer, (int)list->count, list->counts,
                                  list->displacements, staging_get_transport_type(list->type)};
  return (struct staged_blocks){address != 0 ? (void*)address : &empty_buffer,
                                (int)(list->count * list->type->size / element.size), list->counts, list->displacements,
                                element.type};
}

/* Sets the arrays of `staged` for consecutive blocks. Returns their size in bytes. */
static int64_t create_arrays(struct staged_blocks* staged, const struct block_list* list,
                             struct transport_element element)
{
  int* counts = g_new(int, 2 * (size_t)list->block_count);
  int* displacements = counts + list->block_count;
  staged->counts = counts;
  staged->displacements = displacements;
  staged->types = list->has_types ? g_new(MPI_Datatype, list->block_count) : nullptr;
  int64_t byte_count = 0;
  for (int i = 0; i < list->block_count; i++) {
    struct typed_buffer block = block_list_get_block(list, i);
    struct transport_element block_element = select_element(block.type, element);
    counts[i] = (int)(typed_buffer_get_size(block) / block_element.size);
    displacements[i] = (int)(list->has_types ? byte_count : byte_count / block_element.size);
    if (list->has_types)
      staged->types[i] = block_element.type;
    byte_count += typed_buffer_get_size(block);
  }
  return byte_count;
}

static struct staged_blocks allocate_copy(const struct block_list* list, struct transport_element element)
{
  struct staged_blocks staged = {.is_copy = true};
  int64_t byte_count = 0;
  if (!list->has_types) {
    element = select_element(list->type, element);
    staged.type = element.type;
    staged.count = (int)(list->count * list->type->size / element.size);
    byte_count = list->block_count * list->count * list->type->size;
  }
  if (list->has_counts)
    byte_count = create_arrays(&staged, list, element);
  staged.data = g_malloc((size_t)MAX(byte_count, 1));
  return staged;
}

static void pack_blocks(const struct block_list* list, char* position)
{
  for (int i = 0; i < list->block_count; i++) {
    struct typed_buffer block = block_list_get_block(list, i);
    packing_pack_bytes(block, 0, typed_buffer_get_size(block), position);
    position += typed_buffer_get_size(block);
  }
}

struct staged_blocks staged_blocks_begin_send(const struct block_list* list, struct transport_element element)
{
  if (LIKELY(!needs_copy(list, element)))
    return present_in_place(list, element);
  struct staged_blocks staged = allocate_copy(list, element);
  pack_blocks(list, staged.data);
  return staged;
}

struct staged_blocks staged_blocks_begin_receive(const struct block_list* list, struct transport_element element,
                                                 bool may_be_partial)
{
  if (LIKELY(!needs_copy(list, element)))
    return present_in_place(list, element);
  struct staged_blocks staged = allocate_copy(list, element);
  if (may_be_partial)
    pack_blocks(list, staged.data);
  staged.destinations = saved_blocks_create(list);
  return staged;
}

struct staged_blocks staged_blocks_begin_scratch(const struct block_list* list, struct transport_element element)
{
  return allocate_copy(list, element);
}

bool staged_blocks_would_overflow(const struct block_list* list)
{
  if (!list->has_counts || !needs_copy(list, (struct transport_element){}))
    return false;
  int64_t displacement = 0;
  for (int i = 0; i < list->block_count; i++)
    displacement += list->has_types ? typed_buffer_get_size(block_list_get_block(list, i)) : list->counts[i];
  return displacement > INT_MAX;
}

void staged_blocks_end_transfer(struct staged_blocks* staged, bool has_succeeded)
{
  if (LIKELY(!staged->is_copy))
    return;
  const char* position = staged->data;
  for (int i = 0; has_succeeded && i < staged->destinations.count; i++) {
    struct typed_buffer block = staged->destinations.blocks[i];
    packing_unpack_bytes(block, 0, typed_buffer_get_size(block), position);
    position += typed_buffer_get_size(block);
  }
  saved_blocks_destroy(&staged->destinations);
  g_free(staged->data);
  g_free((int*)staged->counts);
  g_free((void*)staged->types);
}
