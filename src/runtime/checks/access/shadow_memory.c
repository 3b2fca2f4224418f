#include "runtime/checks/access/shadow_memory.h"

#include "common/errors.h"

#include <errno.h>
#include <glib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum {
  MAX_TABLE_LENGTH = 1 << (32 - SHADOW_SHIFT), /* watched code uses the low 32 bits of an address */
  MIN_TABLE_LENGTH = 1 << 16,
  ADDRESS_SPACE_DIVISOR = 64, /* each table takes at most this fraction of RLIMIT_AS */
  MAX_SCANNED_COUNTS = 32,
  SATURATED = UINT8_MAX
};

typedef uint8_t count_vector __attribute__((vector_size(16)));

struct shadow_memory shadow_memory;

static size_t get_mapping_size(size_t table_length)
{
  return 2 * table_length + 1; /* a 16-byte access also reads the next count */
}

void shadow_memory_init(void)
{
  struct rlimit limit = {RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  size_t table_length = MAX_TABLE_LENGTH;
  while (table_length > MIN_TABLE_LENGTH && table_length > limit.rlim_cur / ADDRESS_SPACE_DIVISOR)
    table_length /= 2;
  for (; table_length >= MIN_TABLE_LENGTH; table_length /= 2) {
    size_t size = get_mapping_size(table_length);
    uint8_t* tables = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (tables != MAP_FAILED) {
      madvise(tables, size, MADV_DONTDUMP);
      madvise(tables, size, MADV_NOHUGEPAGE);
      shadow_memory.tables = (struct shadow_tables){tables, tables + table_length, (uint32_t)table_length - 1};
      return;
    }
  }
  fatal_error("cannot watch loads and stores: %s", g_strerror(errno));
}

void shadow_memory_destroy(void)
{
  if (shadow_memory_is_enabled())
    munmap(shadow_memory.tables.load_counts, get_mapping_size((size_t)shadow_memory.tables.mask + 1));
  shadow_memory = (struct shadow_memory){};
}

static inline void add_to_counts(uint8_t* counts, size_t length, uint8_t delta)
{
  for (; length >= sizeof(count_vector); length -= sizeof(count_vector), counts += sizeof(count_vector)) {
    count_vector vector;
    memcpy(&vector, counts, sizeof vector);
    vector += (count_vector)(vector != SATURATED) & delta;
    memcpy(counts, &vector, sizeof vector);
  }
  for (; length > 0; length--, counts++)
    *counts += *counts != SATURATED ? delta : 0;
}

static inline void update_block_counts(uint8_t* table, uintptr_t start, size_t length, uint8_t delta)
{
  uintptr_t end = ((start + length - 1) >> SHADOW_SHIFT) + 1;
  for (uintptr_t next = start >> SHADOW_SHIFT; next < end;) {
    uintptr_t span_end = MIN(end, (next | shadow_memory.tables.mask) + 1);
    add_to_counts(table + (next & shadow_memory.tables.mask), span_end - next, delta);
    next = span_end;
  }
}

static void update_table(uint8_t* table, const struct byte_set* bytes, uint8_t delta)
{
  BYTE_SET_FOR_EACH (cursor, bytes) {
    struct strided_range range = cursor.range;
    /* Watched code tests only the first address of an access, and a misaligned access may begin before the range. */
    size_t padding = (1 << SHADOW_SHIFT) - 1;
    for (int64_t block = 0; block < range.count; block++, padding = 0)
      update_block_counts(table, (uintptr_t)(range.start + block * range.stride) - padding,
                          (size_t)range.length + padding, delta);
  }
}

static void update_tables(const struct byte_set* bytes, bool is_written, uint8_t delta)
{
  update_table(shadow_memory.tables.store_counts, bytes, delta);
  if (is_written)
    update_table(shadow_memory.tables.load_counts, bytes, delta);
}

[[gnu::noinline]] void shadow_memory_add_buffer(const struct byte_set* bytes, bool is_written)
{
  shadow_memory.buffer_count++;
  update_tables(bytes, is_written, 1);
}

[[gnu::noinline]] void shadow_memory_remove_buffer(const struct byte_set* bytes, bool is_written)
{
  update_tables(bytes, is_written, (uint8_t)-1);
  shadow_memory.buffer_count--;
}

bool shadow_memory_has_buffers(void)
{
  return shadow_memory.buffer_count != 0;
}

bool shadow_memory_can_conflict(uintptr_t address, size_t size, enum access_kind kind)
{
  if (size > MAX_SCANNED_COUNTS << SHADOW_SHIFT)
    return shadow_memory_has_buffers();
  const uint8_t* table = access_is_store(kind) ? shadow_memory.tables.store_counts : shadow_memory.tables.load_counts;
  for (uintptr_t index = address >> SHADOW_SHIFT; index <= (address + size - 1) >> SHADOW_SHIFT; index++) {
    if (table[index & shadow_memory.tables.mask] != 0)
      return true;
  }
  return false;
}
