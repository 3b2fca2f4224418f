#include "rng.hpp"

#include <algorithm>
#include <gtest/gtest.h>
#include <map>
#include <numeric>
#include <vector>

extern "C" {
#include "runtime/state/f2c/lookup.h"
}

namespace
{

using Ids = std::vector<slot_id>;

uintptr_t get_object_address(uint32_t number)
{
  return 0x10000 + uintptr_t{number} * 16;
}

slot make_slot(uintptr_t handle, slot_state state = SLOT_OWNED, uint32_t owner = 0, uint32_t variable = 0)
{
  slot value{};
  value.handle = handle;
  value.state = state;
  value.owner = owner;
  value.variable = variable;
  return value;
}

class Lookup : public testing::Test
{
protected:
  lookup table{};

  void SetUp() override { ASSERT_TRUE(lookup_init(&table)); }
  void TearDown() override { lookup_destroy(&table); }

  slot_id add_slot(const slot& value) { return lookup_add_slot(&table, slot_get_identity(&value)); }
  slot_id find_slot(slot_key key, const slot& probe)
  {
    return lookup_find_slot_by_key(&table, lookup_find_slot(&table, probe.handle), key, slot_get_identity(&probe));
  }

  Ids list_slots()
  {
    Ids ids;
    LOOKUP_FOR_EACH (id, &table)
      ids.push_back(id);
    return ids;
  }

  Ids list_slots_newest_first(uintptr_t handle)
  {
    Ids ids;
    for (slot_id id = lookup_find_slot(&table, handle); id != 0; id = lookup_get_older_slot(&table, id))
      ids.push_back(id);
    return ids;
  }
};

TEST_F(Lookup, IsInitiallyEmpty)
{
  EXPECT_EQ(lookup_get_size(&table), 0U);
  EXPECT_EQ(list_slots(), Ids{});
  EXPECT_EQ(lookup_find_slot(&table, get_object_address(1)), 0U);
}

TEST_F(Lookup, SizeMinusDefaultCountIsLeakCount)
{
  for (uint32_t number = 0; number < 46; number++)
    add_slot(make_slot(get_object_address(number), SLOT_DEFAULT));
  slot_id owned = add_slot(make_slot(get_object_address(100)));
  add_slot(make_slot(get_object_address(101), SLOT_EXEMPT));
  add_slot(make_slot(get_object_address(102), SLOT_DISABLED));
  EXPECT_EQ(lookup_get_default_count(&table), 46U);
  EXPECT_EQ(lookup_get_size(&table), 47U);
  lookup_mark_freed(&table, owned, 0);
  EXPECT_EQ(lookup_get_size(&table), 46U);
}

TEST_F(Lookup, DistinguishesReferencesByOwnerAndVariable)
{
  slot_id first = add_slot(make_slot(get_object_address(1), SLOT_OWNED, 0, 0x10));
  EXPECT_TRUE(lookup_is_only_slot(&table, first));
  slot_id second = add_slot(make_slot(get_object_address(1), SLOT_DISABLED, 0, 0x20));
  slot_id other_rank = add_slot(make_slot(get_object_address(1), SLOT_OWNED, 1, 0x10));
  EXPECT_FALSE(lookup_is_only_slot(&table, first));
  EXPECT_EQ(list_slots_newest_first(get_object_address(1)), (Ids{other_rank, second, first}));
  EXPECT_EQ(find_slot(BY_STATE, make_slot(get_object_address(1), SLOT_OWNED, 0)), second);
  EXPECT_EQ(find_slot(BY_STATE, make_slot(get_object_address(1), SLOT_OWNED, 2)), 0U);
  EXPECT_EQ(find_slot(BY_VARIABLE, make_slot(get_object_address(1), SLOT_OWNED, 0, 0x10)), first);

  lookup_mark_freed(&table, second, 7);
  EXPECT_EQ(find_slot(BY_STATE, make_slot(get_object_address(1), SLOT_OWNED, 0)), first);
  EXPECT_EQ(find_slot(BY_VARIABLE, make_slot(get_object_address(1), SLOT_FREED, 0, 0x20)), second);
  EXPECT_EQ(table.slots[second].release_number, 7U);
}

class LookupBoundary : public Lookup, public testing::WithParamInterface<slot_id>
{
};

TEST_P(LookupBoundary, ReusesFreedSlotWithoutChangingAdjacentSlots)
{
  slot_id boundary = GetParam();
  Ids ids(boundary + 1);
  std::iota(ids.begin(), ids.end(), 1);
  for (slot_id id : ids)
    ASSERT_EQ(add_slot(make_slot(get_object_address(id))), id);
  ASSERT_EQ(list_slots(), ids);

  lookup_remove_slot(&table, boundary);
  ids.erase(ids.end() - 2);
  EXPECT_EQ(list_slots(), ids);
  EXPECT_EQ(table.slots[boundary].handle, 0U);
  EXPECT_EQ(add_slot(make_slot(get_object_address(0))), boundary);
  for (slot_id id : ids)
    EXPECT_EQ(lookup_find_slot(&table, get_object_address(id)), id);
}

INSTANTIATE_TEST_SUITE_P(WordsAndGrowth, LookupBoundary,
                         testing::Values(1, 31, 32, 33, 63, 64, 65, 127, 128, 255, 256, 257, 511, 512, 513, 4096));

/* The reference model is a list of entries for each object, newest first. */
class LookupModel : public Lookup, public testing::WithParamInterface<int>
{
protected:
  struct Entry {
    slot_id id;
    slot value;
    int added_at;
    int changed_at;
  };
  std::map<uintptr_t, std::vector<Entry>> model;
  Rng rng{static_cast<unsigned>(GetParam())};

  slot make_random_slot(uintptr_t handle)
  {
    return make_slot(handle, static_cast<slot_state>(rng.draw_between(SLOT_OWNED, SLOT_DEFAULT)),
                     rng.draw_between(0, 2), 8 * rng.draw_between(0, 2));
  }

  void apply_random_operation(uintptr_t handle, int step, bool is_growing)
  {
    std::vector<Entry>& entries = model[handle];
    slot value = make_random_slot(handle);
    if (entries.empty() || rng.draw_one_in(is_growing ? 2 : 8)) {
      entries.insert(entries.begin(), {add_slot(value), value, step, step});
      return;
    }
    auto entry = entries.begin() + rng.draw_between(0, static_cast<int>(entries.size()) - 1);
    slot_id id = entry->id;
    if (entry->value.state != SLOT_FREED && rng.draw_one_in(3)) {
      lookup_mark_freed(&table, id, 0);
      *entry = {id, make_slot(handle, SLOT_FREED, entry->value.owner, entry->value.variable), entry->added_at, step};
      return;
    }
    auto position = entries.erase(entry);
    if (rng.draw_one_in(4)) {
      id = lookup_replace_slot(&table, id, slot_get_identity(&value));
      entries.insert(lookup_find_slot(&table, handle) == id ? entries.begin() : position, {id, value, step, step});
    } else {
      lookup_remove_slot(&table, id);
    }
  }

  static slot_id get_expected_slot(const std::vector<Entry>& entries, slot_key key, const slot& probe)
  {
    auto get_state_class = [](const slot& candidate) {
      return candidate.state == SLOT_DISABLED ? int{SLOT_OWNED} : int{candidate.state};
    };
    auto get_timestamp = [key](const Entry& entry) { return key == BY_OWNER ? entry.added_at : entry.changed_at; };
    Entry latest{0, {}, -1, -1};
    for (const Entry& entry : entries) {
      if (entry.value.owner == probe.owner &&
          (key < BY_STATE || get_state_class(entry.value) == get_state_class(probe)) &&
          (key < BY_VARIABLE || entry.value.variable == probe.variable) && get_timestamp(entry) > get_timestamp(latest))
        latest = entry;
    }
    return latest.id;
  }

  void check_object(uintptr_t handle)
  {
    const std::vector<Entry>& entries = model[handle];
    Ids ids;
    for (const Entry& entry : entries) {
      ids.push_back(entry.id);
      ASSERT_EQ(table.slots[entry.id].handle, handle);
      ASSERT_EQ(table.slots[entry.id].state, entry.value.state);
      ASSERT_EQ(lookup_is_only_slot(&table, entry.id), entries.size() == 1);
    }
    ASSERT_EQ(list_slots_newest_first(handle), ids);
    if (entries.empty())
      return;
    for (const slot& probe : {make_random_slot(handle), rng.pick_item(entries).value}) {
      for (slot_key key : {BY_OWNER, BY_STATE, BY_VARIABLE})
        ASSERT_EQ(find_slot(key, probe), get_expected_slot(entries, key, probe));
    }
  }

  void check_table()
  {
    Ids ids;
    size_t counts[SLOT_STATE_COUNT] = {};
    for (const auto& [handle, entries] : model) {
      check_object(handle);
      for (const Entry& entry : entries) {
        ids.push_back(entry.id);
        counts[entry.value.state]++;
      }
    }
    std::sort(ids.begin(), ids.end());
    ASSERT_EQ(list_slots(), ids);
    ASSERT_EQ(lookup_get_default_count(&table), counts[SLOT_DEFAULT]);
    ASSERT_EQ(lookup_get_size(&table), counts[SLOT_DEFAULT] + counts[SLOT_OWNED]);
  }
};

TEST_P(LookupModel, MatchesModelUnderRandomOperations)
{
  for (int step = 0; step < 20000 && !HasFailure(); step++) {
    /* Adjacent addresses share a bucket, and the top bit tests the full width of a handle. */
    uintptr_t handle = get_object_address(rng.draw_between(0, GetParam())) + rng.draw_between(0, 1) +
                       (rng.draw_one_in(2) ? INTPTR_MIN : 0);
    apply_random_operation(handle, step, step / 4000 % 2 == 0);
    check_object(handle);
    if (step % 2000 == 1999)
      check_table();
  }
}

INSTANTIATE_TEST_SUITE_P(Objects, LookupModel, testing::Values(5, 30, 200, 1500));

} // namespace
