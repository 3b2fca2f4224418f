#include "runtime/state/address_set.h"

#include "common/branch_hints.h"
#include "common/sorted_array.h"

static constexpr unsigned ALIGNMENT_BITS = 3;
static constexpr unsigned WORD_BITS = 6;
static constexpr unsigned LEVEL_COUNT = 3;
static constexpr unsigned REGION_BITS = ALIGNMENT_BITS + LEVEL_COUNT * WORD_BITS;

/* The index in `words` at which each level begins. Level 0 has one bit for each address. */
static const unsigned level_offsets[LEVEL_COUNT] = {1 + 64, 1, 0};

struct address_region {
  uintptr_t number; /* any of its addresses, shifted right by REGION_BITS */
  uint16_t* tags;   /* nullptr until a member has a nonzero tag */
  uint64_t words[1 + 64 + 64 * 64];
};

static int compare_region_numbers(gconstpointer first, gconstpointer second, [[maybe_unused]] gpointer context)
{
  return COMPARE((uintptr_t)first, (uintptr_t)second);
}

static void free_region(gpointer region)
{
  g_free(((struct address_region*)region)->tags);
  g_free(region);
}

/* Returns nullptr if the region of `address` is not allocated, and so has no member. */
static struct address_region* find_region(struct address_set* set, uintptr_t address)
{
  if (set->last_region == nullptr || set->last_region->number != address >> REGION_BITS)
    set->last_region = set->regions == nullptr ? nullptr : g_tree_lookup(set->regions, (void*)(address >> REGION_BITS));
  return set->last_region;
}

[[gnu::noinline]] static struct address_region* add_region(struct address_set* set, uintptr_t address)
{
  if (set->regions == nullptr)
    set->regions = g_tree_new_full(compare_region_numbers, nullptr, nullptr, free_region);
  struct address_region* region = g_new0(struct address_region, 1);
  region->number = address >> REGION_BITS;
  g_tree_insert(set->regions, (void*)region->number, region);
  return region;
}

static unsigned get_bit_index(uintptr_t address)
{
  return (address & ((1U << REGION_BITS) - 1)) >> ALIGNMENT_BITS;
}

static size_t get_tag_index(uintptr_t address)
{
  return (address & ((1U << REGION_BITS) - 1)) / ADDRESS_TAG_ALIGNMENT;
}

static bool has_tag_entry(const struct address_region* region, uintptr_t address)
{
  return region->tags != nullptr && address % ADDRESS_TAG_ALIGNMENT == 0;
}

static uint16_t read_tag(const struct address_region* region, uintptr_t address)
{
  return has_tag_entry(region, address) ? region->tags[get_tag_index(address)] : 0;
}

void address_set_destroy(struct address_set* set)
{
  g_clear_pointer(&set->regions, g_tree_unref);
  set->last_region = nullptr;
}

void address_set_insert_address(struct address_set* set, uintptr_t address, uint16_t tag)
{
  struct address_region* region = find_region(set, address);
  if (UNLIKELY(region == nullptr))
    region = add_region(set, address);
  for (unsigned level = 0, bit = get_bit_index(address); level < LEVEL_COUNT; level++, bit /= 64)
    region->words[level_offsets[level] + bit / 64] |= UINT64_C(1) << bit % 64;
  if (tag != 0 && UNLIKELY(region->tags == nullptr))
    region->tags = g_new0(uint16_t, get_tag_index(UINTPTR_MAX) + 1);
  if (read_tag(region, address) != tag) /* an unconditional store would commit pages of zeros */
    region->tags[get_tag_index(address)] = tag;
}

bool address_set_remove_address(struct address_set* set, uintptr_t address, uint16_t* tag)
{
  unsigned bit = get_bit_index(address);
  struct address_region* region = find_region(set, address);
  if (address % 8 != 0 || region == nullptr || (region->words[level_offsets[0] + bit / 64] >> bit % 64 & 1) == 0)
    return false;
  *tag = read_tag(region, address);
  if (*tag != 0)
    region->tags[get_tag_index(address)] = 0;
  for (unsigned level = 0; level < LEVEL_COUNT; level++, bit /= 64) {
    uint64_t remaining_bits = region->words[level_offsets[level] + bit / 64] &= ~(UINT64_C(1) << bit % 64);
    if (remaining_bits != 0)
      break;
  }
  return true;
}

uint16_t address_set_get_tag(struct address_set* set, uintptr_t address)
{
  return read_tag(find_region(set, address), address);
}

static unsigned find_highest_bit(uint64_t word)
{
  return 63 - (unsigned)__builtin_clzll(word);
}

/* Returns the greatest member of `region` whose bit index is at most `bit`, or 0. The search ascends until a word has a
 * set bit that is low enough, and then descends along the highest set bits. */
static uintptr_t find_floor_in_region(const struct address_region* region, unsigned bit)
{
  unsigned level = 0;
  uint64_t word = region->words[level_offsets[0] + bit / 64] & (UINT64_MAX >> (63 - bit % 64));
  while (word == 0) {
    if (++level == LEVEL_COUNT)
      return 0;
    bit /= 64;
    word = region->words[level_offsets[level] + bit / 64] & ((UINT64_C(1) << bit % 64) - 1);
  }
  bit = bit / 64 * 64 + find_highest_bit(word);
  while (level-- > 0)
    bit = bit * 64 + find_highest_bit(region->words[level_offsets[level] + bit]);
  return region->number << REGION_BITS | (uintptr_t)bit << ALIGNMENT_BITS;
}

/* Returns the greatest member of the regions whose numbers are less than `region_number`, or 0. */
static uintptr_t find_floor_before_region(struct address_set* set, uintptr_t region_number)
{
  while (set->regions != nullptr) {
    GTreeNode* lower_bound = g_tree_lower_bound(set->regions, (void*)region_number);
    GTreeNode* node = lower_bound != nullptr ? g_tree_node_previous(lower_bound) : g_tree_node_last(set->regions);
    if (node == nullptr)
      return 0;
    const struct address_region* region = g_tree_node_value(node);
    if (region->words[0] != 0)
      return find_floor_in_region(region, get_bit_index(UINTPTR_MAX));
    /* An empty region is freed here, and not with its last member, because malloc often reuses that address soon. */
    set->last_region = nullptr;
    g_tree_remove(set->regions, (void*)region->number);
  }
  return 0;
}

uintptr_t address_set_find_floor(struct address_set* set, uintptr_t address)
{
  const struct address_region* region = find_region(set, address);
  uintptr_t member = region == nullptr ? 0 : find_floor_in_region(region, get_bit_index(address));
  return member != 0 ? member : find_floor_before_region(set, address >> REGION_BITS);
}
