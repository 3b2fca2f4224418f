#include "runtime/conformance/datatypes/staging.h"

#include "runtime/conformance/datatypes/packing.h"
#include "runtime/simgrid/computation_timer.h"
#include "runtime/simgrid/sim.h"
#include "runtime/simgrid/transport_types.h"

#include <glib.h>

enum {
  CACHE_CAPACITY = 251,
  MIN_PAUSED_BYTES = 8192 /* a shorter copy takes less time than pausing the computation timer */
};

/* The transport types of recent sizes, so that a type that is created for one transfer creates nothing in SMPI. Each
 * entry holds a reference. The cache outlives the simulation, after which SMPI cannot destroy a type. */
static struct cache_entry {
  struct transport_type_description description;
  MPI_Datatype type;
} cache[CACHE_CAPACITY];

/* The result is valid until the next call. */
static MPI_Datatype get_cached_type(struct transport_type_description description)
{
  struct cache_entry* entry = &cache[(2 * (uint64_t)description.size + description.is_derived) % CACHE_CAPACITY];
  if (entry->type == nullptr || entry->description.size != description.size ||
      entry->description.is_derived != description.is_derived ||
      entry->description.matched_as != description.matched_as ||
      entry->description.traced_as != description.traced_as) {
    if (entry->type != nullptr)
      transport_type_unref(entry->type);
    *entry = (struct cache_entry){description, transport_type_new(description)};
  }
  return entry->type;
}

static MPI_Datatype get_opaque_type(int64_t size, bool is_derived)
{
  return get_cached_type((struct transport_type_description){size, MPI_BYTE, MPI_DATATYPE_NULL, is_derived});
}

/* Returns the type that `type` is a direct or indirect duplicate of, or else `type`. */
static const struct datatype* get_original(const struct datatype* type)
{
  while (type->contents != nullptr && type->contents->combiner == MPI_COMBINER_DUP)
    type = type->contents->types[0];
  return type;
}

/* Returns the pair type of smpi.h that has the layout of `pair`. */
static MPI_Datatype get_smpi_pair_type(const struct datatype* pair)
{
  MPI_Datatype value_type = pair->pair_members[0]->transport_type;
  if (pair->pair_members[0] != pair->pair_members[1] || value_type == MPI_LONG)
    return pair->handle;
  if (value_type == MPI_INT)
    return MPI_2INT;
  return value_type == MPI_DOUBLE ? MPI_2DOUBLE : MPI_2FLOAT;
}

MPI_Datatype staging_init_transport_type(struct datatype* type)
{
  struct transport_type_description description = {type->size, MPI_BYTE, MPI_DATATYPE_NULL};
  const struct datatype* original = get_original(type);
  if (type->element_class == ELEMENT_PAIR)
    description.traced_as = get_smpi_pair_type(type);
  else if (original->basic_count == 1 && original->is_predefined)
    description.matched_as = original->transport_type;
  type->transport_type = transport_type_ref(get_cached_type(description));
  return type->transport_type;
}

MPI_Datatype staging_get_reduction_type(struct datatype* type)
{
  return transport_type_ref(get_original(type)->is_predefined || type->size == 0 ? staging_get_transport_type(type)
                                                                                 : get_opaque_type(type->size, true));
}

/* SMPI skips the folded parts of the memory that it transfers, and some private parts between them. It copies all of a
 * derived type. */
static bool needs_copy(struct typed_buffer buffer, int64_t size)
{
  const struct datatype* type = buffer.type;
  return size != 0 &&
         (!datatype_is_one_run(type, size) ||
          (!type->is_predefined && sim_is_folded_memory(typed_buffer_get_address(buffer, type->true_lower_bound))));
}

struct staged_buffer staging_begin_receive(struct typed_buffer buffer)
{
  static char empty_buffer; /* SMPI rejects a null buffer with a positive count, even of an empty type */
  int64_t size = typed_buffer_get_size(buffer);
  struct staged_buffer staged = {typed_buffer_get_address(buffer, buffer.type->true_lower_bound), (int)buffer.count,
                                 staging_get_transport_type(object_ref(buffer.type)), buffer, needs_copy(buffer, size)};
  if (UNLIKELY(buffer.count > INT_MAX)) {
    staged.count = 1;
    staged.transport_type = transport_type_ref(get_opaque_type(size, false));
  }
  if (UNLIKELY(staged.is_copy))
    staged.data = g_malloc((size_t)size);
  else if (UNLIKELY(size == 0))
    staged.data = &empty_buffer;
  return staged;
}

struct staged_buffer staging_begin_send(struct typed_buffer buffer)
{
  struct staged_buffer staged = staging_begin_receive(buffer);
  if (UNLIKELY(staged.is_copy)) {
    int64_t size = typed_buffer_get_size(buffer);
    if (size >= MIN_PAUSED_BYTES)
      computation_timer_pause();
    packing_pack_bytes(buffer, 0, size, staged.data);
    if (size >= MIN_PAUSED_BYTES)
      computation_timer_resume();
  }
  return staged;
}

[[gnu::noinline]] static void unpack_and_free_copy(struct staged_buffer* buffer, int64_t received_bytes)
{
  int64_t size = typed_buffer_get_size(buffer->original);
  if (size >= MIN_PAUSED_BYTES)
    computation_timer_pause();
  packing_unpack_bytes(buffer->original, 0, MIN(received_bytes, size), buffer->data);
  g_free(buffer->data);
  if (size >= MIN_PAUSED_BYTES)
    computation_timer_resume();
}

void staging_end_transfer(struct staged_buffer* buffer, int64_t received_bytes)
{
  if (UNLIKELY(buffer->is_copy))
    unpack_and_free_copy(buffer, received_bytes);
  if (UNLIKELY(buffer->original.count > INT_MAX))
    transport_type_unref(buffer->transport_type);
  object_unref(buffer->original.type);
}
