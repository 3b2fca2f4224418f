#include "fake_runtime.hpp"

#include <map>
#include <random>

extern "C" {
#include "runtime/checks/heap/heap_check.h"
#include "runtime/checks/heap/heap_reachability.h"
#include "runtime/checks/reachability/static_roots.h"
#include "runtime/state/heap_blocks.h"
}

// The scan finds the block at this address reachable, and any other lost.
constexpr uintptr_t REACHABLE_START = 0x5000;

void heap_reachability_complete_scans(rank_predicate* /*is_checked*/) {}
void heap_reachability_destroy() {}
void static_roots_register_thread(int /*world_rank*/, uintptr_t /*address*/) {}

void heap_reachability_annotate_item(stack_id /*stack*/, item* item)
{
  item->reachability = item_get_handle(item).address == REACHABLE_START ? REACHABILITY_REACHABLE : REACHABILITY_LOST;
}

namespace
{

class HeapBlocks : public StateTest
{
protected:
  static void add_block(uintptr_t start, uint64_t size, bool is_leak_checked)
  {
    heap_block block{};
    block.start = start;
    block.size = size;
    block.kind = KIND_HEAP;
    block.is_leak_checked = is_leak_checked;
    *heap_blocks_add_block(start) = block;
  }

  static int count_records()
  {
    int count = 0;
    heap_blocks_visit_all([](const heap_block* /*block*/, void* context) { ++*static_cast<int*>(context); }, &count);
    return count;
  }
};

// The blocks outnumber the table's initial capacity, and include unaligned ones and ones too large for a template.
TEST_F(HeapBlocks, MatchesOrderedMapUnderRandomOperations)
{
  std::map<uintptr_t, uint64_t> sizes;
  std::mt19937 rng(1);
  for (int step = 0; step < 100000; step++) {
    uintptr_t start = 0x10000 + rng() % 20000 * 1032;
    if (rng() % 3 != 0) {
      sizes[start] = 8 * (1 + rng() % 128); // a block that is already there becomes a stale record
      add_block(start, sizes[start], rng() % 4 == 0);
      ASSERT_NE(heap_blocks_find_containing(start + sizes[start] - 1), nullptr);
    } else {
      auto expected = sizes.extract(start);
      heap_block removed{};
      ASSERT_EQ(heap_blocks_remove_block(start, &removed), !expected.empty());
      ASSERT_EQ(removed.size, expected.empty() ? 0 : expected.mapped());
    }
    uintptr_t address = 0x10000 + rng() % (20000UL * 1032);
    auto next = sizes.upper_bound(address);
    bool is_in_block = next != sizes.begin() && address - std::prev(next)->first < std::prev(next)->second;
    const heap_block* block = heap_blocks_find_containing(address);
    ASSERT_EQ(block == nullptr ? 0 : block->start, is_in_block ? std::prev(next)->first : 0);
  }
}

TEST_F(HeapBlocks, SmallBlocksShareTemplateUntilLookedUp)
{
  for (uintptr_t start = 0x1000; start < 0x9000; start += 0x20)
    add_block(start, 24, false);
  EXPECT_EQ(count_records(), 0);
  heap_block removed{};
  ASSERT_TRUE(heap_blocks_remove_block(0x2000, &removed));
  EXPECT_EQ(removed.start, 0x2000U);
  EXPECT_EQ(removed.size, 24U);
  EXPECT_NE(heap_blocks_find_containing(0x3010), nullptr);
  EXPECT_EQ(count_records(), 1);
}

TEST_F(HeapBlocks, RemoveAllErasesYoungAndOldRecords)
{
  add_block(0x1000, 8, true);
  EXPECT_EQ(count_records(), 1);
  add_block(0x2000, 8, true);
  heap_blocks_remove_all();
  EXPECT_EQ(count_records(), 0);
  heap_block removed{};
  EXPECT_FALSE(heap_blocks_remove_block(0x1000, &removed));
}

class HeapCheck : public StateTest
{
protected:
  static void record_allocation(int world_rank, uintptr_t start, size_t size)
  {
    call_context context{};
    context.rank = &ranks.all[world_rank];
    context.root = 1;
    context.activation.frame = THIS_FRAME;
    heap_check_record_allocation(&context, reinterpret_cast<void*>(start), size, false);
  }
};

TEST_F(HeapCheck, ReportsOnlyLostEnabledBlocksOfCheckedRanks)
{
  this_run.options.heap = HEAP_SCOPE_LOST;
  ranks_query_current();
  record_allocation(0, 0x1000, 10);
  record_allocation(0, 0x2000, 20);
  record_allocation(1, 0x3000, 30);
  record_allocation(0, REACHABLE_START, 5);
  ranks.all[0].disable_depth = 1;
  record_allocation(0, 0x4000, 40);
  heap_block removed{};
  heap_blocks_remove_block(0x1000, &removed);

  run_result result{};
  heap_check_report(&result, [](int world_rank) { return world_rank == 0; });
  ASSERT_EQ(fake_runtime.reported_items.size(), 1U);
  EXPECT_EQ(item_get_bytes(fake_runtime.reported_items.data()), 20);
  EXPECT_EQ(result.unchecked_counts[KIND_HEAP], 1U);
  EXPECT_EQ(result.heap->bytes, 105U);
  EXPECT_EQ(result.heap->unlisted_blocks, 1U);
  EXPECT_EQ(result.heap->unlisted_bytes, 5U);
  EXPECT_EQ(result.heap->largest, 40U);
}

} // namespace
