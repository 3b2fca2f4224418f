#include "rng.hpp"

#include <gtest/gtest.h>
#include <map>

extern "C" {
#include "runtime/state/address_set.h"
}

TEST(AddressSet, MatchesOrderedMapUnderRandomOperations)
{
  address_set set{};
  std::map<uintptr_t, uint16_t> reference = {{0, 0}};
  Rng rng(1);
  for (int step = 0; step < 200000; step++) {
    // Some addresses are adjacent, and others are several regions apart.
    uintptr_t region = rng.draw_between(0, 5);
    uintptr_t cluster = rng.draw_one_in(2) ? rng.draw_between(0, 59) : 0;
    uintptr_t address = 8 * ((region << 20) + cluster * 5000 + rng.draw_between(1, 70));
    if (rng.draw_one_in(4)) {
      reference[address] = address % ADDRESS_TAG_ALIGNMENT == 0 ? step % 3 : 0;
      address_set_insert_address(&set, address, reference[address]);
      ASSERT_EQ(address_set_get_tag(&set, address), reference[address]);
    } else {
      auto expected = reference.extract(address);
      uint16_t tag = 0;
      ASSERT_EQ(address_set_remove_address(&set, address, &tag), !expected.empty());
      ASSERT_EQ(tag, expected.empty() ? 0 : expected.mapped());
    }
    uintptr_t query = address + rng.draw_between(0, 19999) - 8;
    ASSERT_EQ(address_set_find_floor(&set, query), std::prev(reference.upper_bound(query))->first);
  }
  address_set_destroy(&set);
}

TEST(AddressSet, AllocatesNoRegionForNonMember)
{
  address_set set{};
  address_set_insert_address(&set, 8, 0);
  uint16_t tag = 0;
  for (uintptr_t region = 1; region < 100; region++)
    EXPECT_FALSE(address_set_remove_address(&set, region << 23, &tag));
  EXPECT_EQ(g_tree_nnodes(set.regions), 1);
  address_set_destroy(&set);
}
