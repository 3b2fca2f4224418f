#include "runtime/fortran/section_copies.h"

#include "runtime/conformance/datatypes/packing.h"
#include "runtime/conformance/requests/engine.h"
#include "runtime/fortran/section_types.h"
#include "runtime/state/global_lock.h"
#include "runtime/state/heap_blocks.h"
#include "runtime/state/ranks.h"

struct section_copy {
  struct typed_buffer section; /* one element of a type that the copy references */
  char* bytes;
  char* initial_bytes; /* nullptr unless the call may write the section */
};

/* The copies of a non-blocking call. */
struct pending_copies {
  struct request* request; /* a reference */
  GSList* copies;
  request_finisher* finish; /* this and `data` are those that the request had */
  void* data;
};

struct rank_copies {
  GPtrArray* calls;       /* struct pending_copies */
  guint next_sweep_count; /* twice the length of `calls` after the last sweep */
};

static struct {
  struct rank_copies* by_rank; /* allocated on first use */
  stack_id root;
} section_copies;

static void register_block(const struct section_copy* copy, const uintptr_t* frame)
{
  global_lock_acquire();
  if (section_copies.root == 0)
    section_copies.root = stacks_add_root("the copy of an array section", "section_copies_add_copy");
  *heap_blocks_add_block((uintptr_t)copy->bytes) =
      (struct heap_block){(uintptr_t)copy->bytes,
                          (uint64_t)copy->section.type->size,
                          .return_address = processor_get_caller_registers(frame).pc,
                          .stack = section_copies.root,
                          .owner = (uint32_t)ranks_get_running()->world_rank,
                          .kind = KIND_HEAP};
  global_lock_release();
}

void* section_copies_add_copy(GSList** copies, const struct array_descriptor* section, bool is_output,
                              const uintptr_t* frame)
{
  int64_t size = (int64_t)section->element_size;
  for (int i = 0; i < section->rank; i++)
    size *= array_dimension_get_extent(section->dimensions[i]);
  struct section_copy* copy = g_new(struct section_copy, 1);
  *copy = (struct section_copy){
      {(char*)section->first_element, 1, section_types_create_type(section, size, datatype_from_handle(MPI_BYTE))},
      g_malloc((size_t)size)};
  packing_pack_bytes(copy->section, 0, size, copy->bytes);
  copy->initial_bytes = is_output ? g_memdup2(copy->bytes, (size_t)size) : nullptr;
  register_block(copy, frame);
  *copies = g_slist_prepend(*copies, copy);
  return copy->bytes;
}

static void store_changes(void* element, [[maybe_unused]] void* context)
{
  const struct section_copy* copy = element;
  int64_t size = copy->section.type->size;
  if (copy->initial_bytes == nullptr || memcmp(copy->bytes, copy->initial_bytes, (size_t)size) == 0)
    return;
  g_autofree char* merged = g_malloc((size_t)size);
  packing_pack_bytes(copy->section, 0, size, merged);
  for (int64_t i = 0; i < size; i++)
    merged[i] = (char)(copy->bytes[i] != copy->initial_bytes[i] ? copy->bytes[i] : merged[i]);
  packing_unpack_bytes(copy->section, 0, size, merged);
}

static void free_copy(void* element)
{
  struct section_copy* copy = element;
  struct heap_block block;
  global_lock_acquire();
  heap_blocks_remove_block((uintptr_t)copy->bytes, &block);
  global_lock_release();
  object_unref(copy->section.type);
  g_free(copy->bytes);
  g_free(copy->initial_bytes);
  g_free(copy);
}

static int finish_request(void* state, MPI_Status* status)
{
  const struct pending_copies* pending = state;
  pending->request->data = pending->data;
  int error = pending->finish != nullptr ? pending->finish(pending->data, status) : MPI_SUCCESS;
  g_slist_foreach(pending->copies, store_changes, nullptr);
  return error;
}

static void free_completed_calls(struct rank_copies* rank)
{
  for (guint i = rank->calls->len; i-- > 0;) {
    struct pending_copies* pending = rank->calls->pdata[i];
    if (pending->request->header.state == REQUEST_PENDING || object_has_handle(pending->request))
      continue;
    object_unref(pending->request);
    g_slist_free_full(pending->copies, free_copy);
    g_free(g_ptr_array_steal_index_fast(rank->calls, i));
  }
  rank->next_sweep_count = 2 * rank->calls->len;
}

void section_copies_finish_call(GSList* copies, MPI_Request handle)
{
  struct request* request = request_from_handle(handle);
  if (request == nullptr) {
    g_slist_foreach(copies, store_changes, nullptr);
    g_slist_free_full(copies, free_copy);
    return;
  }
  if (section_copies.by_rank == nullptr)
    section_copies.by_rank = g_new0(struct rank_copies, ranks.capacity);
  struct rank_copies* rank = &section_copies.by_rank[ranks_get_running()->world_rank];
  if (rank->calls == nullptr)
    rank->calls = g_ptr_array_new();
  if (rank->calls->len >= rank->next_sweep_count)
    free_completed_calls(rank);

  struct pending_copies* pending = g_new(struct pending_copies, 1);
  *pending = (struct pending_copies){object_ref(request), copies, request->finish, request->data};
  g_ptr_array_add(rank->calls, pending);
  if (request->header.state == REQUEST_PENDING) {
    request->finish = finish_request;
    request->data = pending;
  } else {
    g_slist_foreach(copies, store_changes, nullptr);
  }
}
