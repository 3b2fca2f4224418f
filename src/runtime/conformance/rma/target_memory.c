#include "runtime/conformance/rma/target_memory.h"

#include "runtime/conformance/datatypes/packing.h"
#include "runtime/simgrid/computation_timer.h"
#include "runtime/simgrid/static_aliases.h"

#include <stdckdint.h>
#include <string.h>

static constexpr int64_t CHUNK_BYTES = 8 << 10;
static constexpr int64_t MIN_LARGE_BYTE_COUNT = 2 << 10;

struct exposure_query {
  const struct window_member* member;
  int64_t offset;
  bool is_exposed;
};

static bool check_run(void* context, int64_t displacement, int64_t length)
{
  struct exposure_query* query = context;
  query->is_exposed = window_member_exposes_range(query->member, query->offset,
                                                  (struct address_range){displacement, displacement + length});
  return query->is_exposed;
}

static bool is_exposed(struct typed_buffer buffer, const struct window_member* member, int64_t offset)
{
  const struct datatype* type = buffer.type;
  struct address_range span = {type->true_lower_bound, type->true_lower_bound + type->true_extent};
  int64_t* moved_bound = type->extent < 0 ? &span.start : &span.end;
  int64_t last_element = 0;
  if (ckd_mul(&last_element, buffer.count - 1, type->extent) || ckd_add(moved_bound, *moved_bound, last_element))
    return false;
  struct exposure_query query = {member, offset, window_member_exposes_range(member, offset, span)};
  /* The runs may lie in separate regions of a dynamic window. */
  if (!query.is_exposed && member->attached_regions != nullptr)
    packing_visit_runs(type, 0, typed_buffer_get_size(buffer), check_run, &query);
  return query.is_exposed;
}

bool target_memory_resolve_buffer(struct target_buffer* target, const struct window_member* member,
                                  int64_t displacement)
{
  int64_t offset = 0;
  if (typed_buffer_get_size(target->buffer) == 0)
    return true;
  if (ckd_mul(&offset, displacement, member->displacement_unit) || !is_exposed(target->buffer, member, offset))
    return false;
  uintptr_t base = (uintptr_t)static_aliases_translate_address(member->static_alias, member->base);
  target->buffer.address = (char*)(base + (uintptr_t)offset);
  target->static_alias = member->base == nullptr ? member->static_alias : nullptr;
  return true;
}

struct run_copy {
  struct target_buffer target;
  char* packed;
  bool is_write;
};

static bool copy_run(void* context, int64_t displacement, int64_t length)
{
  struct run_copy* copy = context;
  char* run = static_aliases_translate_address(copy->target.static_alias,
                                               (char*)((int64_t)copy->target.buffer.address + displacement));
  memcpy(copy->is_write ? run : copy->packed, copy->is_write ? copy->packed : run, (size_t)length);
  copy->packed += length;
  return true;
}

void target_memory_read_bytes(struct target_buffer target, int64_t offset, int64_t byte_count, void* packed)
{
  if (target.static_alias == nullptr)
    packing_pack_bytes(target.buffer, offset, byte_count, packed);
  else
    packing_visit_runs(target.buffer.type, offset, byte_count, copy_run, &(struct run_copy){target, packed, false});
}

void target_memory_write_bytes(struct target_buffer target, int64_t offset, int64_t byte_count, const void* packed)
{
  if (target.static_alias == nullptr)
    packing_unpack_bytes(target.buffer, offset, byte_count, packed);
  else
    packing_visit_runs(target.buffer.type, offset, byte_count, copy_run,
                       &(struct run_copy){target, (char*)packed, true});
}

static void update_in_chunks(struct target_buffer target, struct typed_buffer origin, struct typed_buffer result,
                             const struct reduction_operator* op)
{
  alignas(max_align_t) char origin_chunk[CHUNK_BYTES];
  alignas(max_align_t) char target_chunk[CHUNK_BYTES];
  struct datatype* element = target.buffer.type->uniform_element;
  int64_t chunk_bytes = op == nullptr ? CHUNK_BYTES : CHUNK_BYTES - CHUNK_BYTES % element->size;
  int64_t origin_bytes = origin.type == nullptr ? 0 : typed_buffer_get_size(origin);
  int64_t total_bytes = result.type == nullptr ? origin_bytes : typed_buffer_get_size(target.buffer);
  for (int64_t offset = 0; offset < total_bytes; offset += chunk_bytes) {
    int64_t read_bytes = MIN(chunk_bytes, total_bytes - offset);
    int64_t written_bytes = MIN(chunk_bytes, origin_bytes - offset);
    if (written_bytes > 0)
      packing_pack_bytes(origin, offset, written_bytes, origin_chunk);
    if (op != nullptr || result.type != nullptr)
      target_memory_read_bytes(target, offset, read_bytes, target_chunk);
    if (result.type != nullptr)
      packing_unpack_bytes(result, offset, read_bytes, target_chunk);
    if (written_bytes > 0 && op != nullptr)
      operator_apply_packed(op, element, origin_chunk, target_chunk, written_bytes / element->size);
    if (written_bytes > 0)
      target_memory_write_bytes(target, offset, written_bytes, op != nullptr ? target_chunk : origin_chunk);
  }
}

static void update_dense_buffer(struct typed_buffer target, struct typed_buffer origin,
                                const struct reduction_operator* op)
{
  struct datatype* element = target.type->uniform_element;
  operator_apply_packed(op, element, (char*)((int64_t)origin.address + origin.type->true_lower_bound),
                        (char*)((int64_t)target.address + target.type->true_lower_bound),
                        typed_buffer_get_size(origin) / element->size);
}

void target_memory_update_buffer(struct target_buffer target, struct typed_buffer origin, struct typed_buffer result,
                                 const struct reduction_operator* op)
{
  bool is_large = typed_buffer_get_size(target.buffer) >= MIN_LARGE_BYTE_COUNT;
  if (is_large)
    computation_timer_pause();
  bool is_direct = target.static_alias == nullptr && (origin.type == nullptr || result.type == nullptr);
  if (is_direct && origin.type == nullptr)
    packing_copy_buffer(target.buffer, result);
  else if (is_direct && op == nullptr)
    packing_copy_buffer(origin, target.buffer);
  else if (is_direct && origin.type->is_dense && target.buffer.type->is_dense)
    update_dense_buffer(target.buffer, origin, op);
  else
    update_in_chunks(target, origin, result, op);
  if (is_large)
    computation_timer_resume();
}
