/* Hashes the memory at the addresses in a byte set. */
#include "common/branch_hints.h"
#include "common/processor/processor.h"
#include "runtime/state/bytes/byte_set.h"

#include <string.h>

/* Small blocks are gathered in `staging_buffer`, since a hash call for each would cost more than the copy. */
struct hasher {
  uint64_t hash;
  _Alignas(64) char staging_buffer[2048];
};

static uint64_t combine_hashes(uint64_t earlier, uint64_t later)
{
  return earlier * UINT64_C(0x9e3779b97f4a7c15) + later;
}

/* Vector loads that cross cache lines are a fifth slower, so the unaligned head of a long block is hashed separately.
 */
static uint64_t hash_block(const char* start, size_t length)
{
  enum { CACHE_LINE_BYTES = 64, MIN_ALIGNED_LENGTH = 4096 };
  if (length < MIN_ALIGNED_LENGTH)
    return processor_hash_bytes(start, length);
  size_t head_size = -(uintptr_t)start % CACHE_LINE_BYTES;
  return combine_hashes(processor_hash_bytes(start, head_size),
                        processor_hash_bytes(start + head_size, length - head_size));
}

static void add_to_hash(struct hasher* hasher, const char* start, size_t length)
{
  hasher->hash = combine_hashes(hasher->hash, hash_block(start, length));
}

/* Returns the new `staged_size`, so that the caller can hold it in a register. */
static inline size_t stage_blocks(struct hasher* hasher, size_t staged_size, struct strided_range range, size_t length)
{
  const char* block = (const char*)range.start;
  int64_t remaining_count = range.count;
  do {
    if (UNLIKELY(staged_size + length > sizeof hasher->staging_buffer)) {
      add_to_hash(hasher, hasher->staging_buffer, staged_size);
      staged_size = 0;
    }
    memcpy(hasher->staging_buffer + staged_size, block, length);
    staged_size += length;
    block += range.stride;
  } while (--remaining_count > 0);
  return staged_size;
}

[[gnu::noinline]] static uint64_t hash_blocks(const struct byte_set* set)
{
  struct hasher hasher;
  hasher.hash = 0;
  size_t staged_size = 0;
  BYTE_SET_FOR_EACH (cursor, set) {
    struct strided_range range = cursor.range;
    size_t length = (size_t)range.length;
    if (length == sizeof(double)) { /* a constant length makes the copy one instruction */
      staged_size = stage_blocks(&hasher, staged_size, range, sizeof(double));
    } else if (length == sizeof(int)) {
      staged_size = stage_blocks(&hasher, staged_size, range, sizeof(int));
    } else if (length <= sizeof hasher.staging_buffer / 4) {
      staged_size = stage_blocks(&hasher, staged_size, range, length);
    } else {
      for (int64_t i = 0; i < range.count; i++)
        add_to_hash(&hasher, (const char*)(range.start + i * range.stride), length);
    }
  }
  add_to_hash(&hasher, hasher.staging_buffer, staged_size);
  return hasher.hash;
}

uint64_t byte_set_hash_content(const struct byte_set* set)
{
  const struct strided_range* first = set->items;
  uint64_t hash = set->count == 1 && first->count == 1 ? hash_block((const char*)first->start, (size_t)first->length)
                                                       : hash_blocks(set);
  processor_end_hashing();
  return hash;
}
