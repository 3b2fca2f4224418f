#include "byte_sets.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#endif
#include <gtest/gtest.h>
#include <vector>

namespace
{

void add_random_ranges(ModelledInterval& set, Rng& rng)
{
  for (int remaining_count = rng.draw_between(1, 3); remaining_count > 0; remaining_count--)
    set.add({rng.draw_between(-60, 60), rng.draw_between(0, 4), rng.draw_between(-24, 24), rng.draw_between(0, 6)});
}

TEST(ByteSets, MergeAdjacentBlocks)
{
  ModelledInterval set;
  set.add({24, 8, -8, 4});
  set.add({32, 4, 0, 1});
  ASSERT_EQ(set.bytes.count, 1U);
  EXPECT_EQ(set.bytes.items->count, 1);
  EXPECT_EQ(expand_bytes(set.bytes), expand_bytes(strided_range{0, 36, 0, 1}));
}

TEST(ByteSets, RepeatAnyPatternAtAnyStride)
{
  Rng rng(1);
  for (int iteration = 0; iteration < 4000; iteration++) {
    ModelledInterval pattern;
    ModelledInterval repeated;
    add_random_ranges(pattern, rng);
    ASSERT_EQ(expand_bytes(pattern.bytes), pattern.model) << "iteration " << iteration;
    strided_range copies{rng.draw_between(-9, 9), 0,
                         rng.draw_one_in(2) ? rng.draw_between(-4, 4) : rng.draw_between(-60, 60),
                         rng.draw_between(0, 7)};
    byte_set_add_repeated(&repeated.bytes, &pattern.bytes, copies.start, copies.count, copies.stride);
    for (int64_t i = 0; i < copies.count; i++)
      add_shifted(repeated.model, pattern.model, copies.start + i * copies.stride);
    ASSERT_EQ(expand_bytes(repeated.bytes), repeated.model) << "iteration " << iteration;
  }
}

void add_random_repetition(ModelledInterval& set, const ModelledInterval& pattern, Rng& rng)
{
  strided_range copies{rng.draw_between(-9, 9), 0, rng.draw_between(-900, 900), rng.draw_between(1, 3)};
  byte_set_add_repeated(&set.bytes, &pattern.bytes, copies.start, copies.count, copies.stride);
  for (int64_t i = 0; i < copies.count; i++)
    add_shifted(set.model, pattern.model, copies.start + i * copies.stride);
}

TEST(ByteSets, CopyASharedListOnWrite)
{
  Rng rng(3);
  for (int iteration = 0; iteration < 500; iteration++) {
    ModelledInterval sets[3];
    for (int cell = 0; cell < 2 * MAX_SHORT_LIST_RANGES; cell++)
      sets[0].add({cell * 20 + rng.draw_between(0, 9), rng.draw_between(1, 3), 0, 1});
    add_random_repetition(sets[1], sets[0], rng);
    ASSERT_EQ(sets[1].bytes.items, sets[0].bytes.items);
    add_random_repetition(sets[2], sets[1], rng);

    ModelledInterval& changed = sets[rng.draw_between(0, 2)];
    uint64_t fingerprint = byte_set_compute_fingerprint(&changed.bytes);
    if (rng.draw_one_in(3)) {
      byte_set_reset(&changed.bytes);
      changed.model.clear();
    }
    changed.add({changed.model.empty() ? 0 : *changed.model.rbegin() + 1, 1, 0, 1}); // may merge with the last range
    EXPECT_NE(byte_set_compute_fingerprint(&changed.bytes), fingerprint);
    for (const ModelledInterval& set : sets) {
      ASSERT_EQ(expand_bytes(set.bytes), set.model) << "iteration " << iteration;
      byte_set_metrics metrics = byte_set_measure(&set.bytes);
      ASSERT_EQ(metrics.start, *set.model.begin());
      ASSERT_EQ(metrics.end, *set.model.rbegin() + 1);
    }
  }
}

TEST(ByteSets, OverlapExactlyWhenTheyHaveACommonByte)
{
  Rng rng(2);
  int outcomes[2] = {};
  for (int iteration = 0; iteration < 30000; iteration++) {
    ModelledInterval sets[2];
    for (ModelledInterval& set : sets) {
      add_random_ranges(set, rng);
    }
    bool expected = has_common_byte(sets[0].model, sets[1].model);
    ASSERT_EQ(byte_set_has_overlap(&sets[0].bytes, &sets[1].bytes), expected) << "iteration " << iteration;
    outcomes[expected]++;
  }
  EXPECT_GT(std::min(outcomes[0], outcomes[1]), 5000);
}

TEST(ByteSets, AreTruncatedAtTheRangeLimitUntilReset)
{
  ModelledInterval pattern;
  ModelledInterval grid;
  byte_set_add(&pattern.bytes, {0, 1, 2, 1 << 23});
  byte_set_add_repeated(&grid.bytes, &pattern.bytes, 0, 1 << 23, 1 << 25);
  EXPECT_TRUE(grid.bytes.is_truncated);
  byte_set_reset(&grid.bytes);
  EXPECT_FALSE(grid.bytes.is_truncated);
  EXPECT_EQ(grid.bytes.capacity, 1U);
}

/* The lengths and counts cover each code path of the hash, and fill its staging buffer more than once. */
TEST(ByteSets, HashChangesExactlyWhenACoveredByteDoes)
{
  const std::vector<std::vector<strided_range>> cases = {
      {{3, 100, 0, 1}},   {{3, 4200, 0, 1}},  {{0, 9, 0, 1}, {70, 4100, 0, 1}},
      {{1, 4, 7, 600}},   {{0, 8, 9, 300}},   {{2, 3, 5, 700}},
      {{0, 512, 515, 5}}, {{0, 513, 520, 3}}, {{900, 8, -30, 20}, {5, 600, 0, 1}, {1000, 4, 6, 9}, {1002, 5, 0, 1}},
  };
  for (const std::vector<strided_range>& blocks : cases) {
    std::vector<char> memory(4300);
    auto base = reinterpret_cast<int64_t>(memory.data());
    ModelledInterval set;
    for (strided_range each : blocks) {
      each.start += base;
      set.add(each);
    }
    uint64_t before = byte_set_hash_content(&set.bytes);
    for (char& byte : memory) {
      byte ^= 1;
      ASSERT_EQ(byte_set_hash_content(&set.bytes) != before, set.model.count(reinterpret_cast<int64_t>(&byte)) == 1)
          << "byte " << &byte - memory.data() << ", blocks of " << blocks[0].length;
      byte ^= 1;
    }
  }
}

#ifdef __x86_64__
TEST(ByteSets, HashingLeavesTheUpperVectorRegistersUnused)
{
  unsigned features = 0, unused = 0;
  __get_cpuid_count(0xd, 1, &features, &unused, &unused, &unused);
  if ((features & 4) == 0)
    GTEST_SKIP() << "this processor does not report which registers are in use";
  std::vector<char> memory(4096, 1);
  ModelledInterval set;
  set.add({reinterpret_cast<int64_t>(memory.data()), 4096, 0, 1});
  byte_set_hash_content(&set.bytes);
  unsigned in_use = 0;
  __asm__ volatile("xgetbv" : "=a"(in_use), "=d"(unused) : "c"(1));
  const unsigned upper_halves = 1U << 2 | 1U << 6;
  EXPECT_EQ(in_use & upper_halves, 0U);
}
#endif

} // namespace
