#include "byte_sets.hpp"

#include <csignal>
#include <gtest/gtest.h>
#include <list>
#include <sys/mman.h>

namespace
{

/* Adds mostly columns of one matrix, since the phase distinguishes only ranges of equal stride. */
void add_random_columns(ModelledInterval& buffer, Rng& rng, int stride, bool has_mixed_strides)
{
  for (int remaining_count = has_mixed_strides && rng.draw_one_in(5) ? 3 : 1; remaining_count > 0; remaining_count--) {
    int range_stride = has_mixed_strides && rng.draw_one_in(4) ? rng.draw_between(-2 * stride, 2 * stride) : stride;
    buffer.add({100000 + rng.draw_between(0, 12 * stride), rng.draw_between(1, rng.draw_one_in(10) ? stride : 3),
                range_stride, rng.draw_between(has_mixed_strides ? 1 : 2, 6)});
  }
  interval_measure(&buffer);
}

TEST(IntervalTree, FindsAnOverlapExactlyWhenOneExists)
{
  int outcomes[2] = {};
  for (unsigned seed = 0; seed < 100; seed++) {
    Rng rng(seed);
    int stride = rng.draw_between(8, 120);
    interval* root = nullptr;
    std::list<ModelledInterval> pending;
    for (int step = 0; step < 200; step++) {
      ModelledInterval query;
      add_random_columns(query, rng, stride, true);
      bool expected = std::any_of(pending.begin(), pending.end(), [&](const ModelledInterval& each) {
        return has_common_byte(each.model, query.model);
      });
      const auto* found = static_cast<ModelledInterval*>(interval_tree_visit(root, &query, nullptr, nullptr));
      ASSERT_EQ(found != nullptr, expected) << "seed " << seed << ", step " << step;
      ASSERT_TRUE(found == nullptr || has_common_byte(found->model, query.model));
      outcomes[expected]++;

      int index = rng.draw_between(0, 30);
      if (index < static_cast<int>(pending.size())) {
        auto erased = std::next(pending.begin(), index);
        interval_tree_erase(&root, &*erased);
        pending.erase(erased);
      } else {
        add_random_columns(pending.emplace_back(), rng, stride, seed % 2 == 0);
        interval_tree_insert(&root, &pending.back());
      }
    }
  }
  EXPECT_GT(std::min(outcomes[0], outcomes[1]), 4000);
}

/* Each interval is on its own protected page, so the number of page faults is the number of intervals that a query
 * visits. */
class IntervalTreeVisitCount : public testing::Test
{
protected:
  static constexpr int64_t INTERVAL_COUNT = 2048;
  static constexpr int64_t MAX_VISIT_COUNT = INTERVAL_COUNT / 8;
  static constexpr int64_t MATRIX_ADDRESS = 1000000;
  static constexpr int64_t ROW_BYTES = INTERVAL_COUNT * 16;
  static constexpr size_t PAGE_BYTES = 4096;

  void SetUp() override { ASSERT_NE(pages, MAP_FAILED); }
  void TearDown() override { munmap(pages, INTERVAL_COUNT * PAGE_BYTES); }

  /* Each column is followed by a gap of the same width. */
  void insert_columns(int64_t row_count)
  {
    for (int64_t i = 0; i < INTERVAL_COUNT; i++) {
      auto* pending = new (static_cast<char*>(pages) + i * PAGE_BYTES) interval{};
      byte_set_reset(&pending->bytes);
      byte_set_add(&pending->bytes, {MATRIX_ADDRESS + 16 * i, 8, ROW_BYTES, row_count});
      interval_measure(pending);
      interval_tree_insert(&root, pending);
    }
  }

  /* Queries a sample of the columns, and of the gaps after them. */
  void expect_bounded_visit_count(int64_t first_row, int64_t row_count)
  {
    for (int64_t offset = 0; offset < ROW_BYTES; offset += int64_t{8} * 273) {
      ModelledInterval query;
      query.add({MATRIX_ADDRESS + first_row * ROW_BYTES + offset, 8, ROW_BYTES, row_count});
      interval_measure(&query);
      EXPECT_EQ(find_and_count_visits(query) != nullptr, offset % 16 == 0) << offset;
      EXPECT_GT(visit_count, 0) << offset;
      EXPECT_LT(visit_count, MAX_VISIT_COUNT) << offset;
    }
  }

private:
  static inline volatile sig_atomic_t visit_count;
  void* pages = mmap(nullptr, INTERVAL_COUNT* PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  interval* root = nullptr;

  static void count_visit(int /*signal*/, siginfo_t* fault, void* /*context*/)
  {
    visit_count = visit_count + 1;
    if (mprotect(reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(fault->si_addr) & -PAGE_BYTES), PAGE_BYTES,
                 PROT_READ) != 0)
      abort();
  }

  const interval* find_and_count_visits(const interval& query)
  {
    struct sigaction counting_action = {};
    struct sigaction previous_action = {};
    counting_action.sa_sigaction = count_visit;
    counting_action.sa_flags = SA_SIGINFO;
    visit_count = 0;
    mprotect(pages, INTERVAL_COUNT * PAGE_BYTES, PROT_NONE);
    sigaction(SIGSEGV, &counting_action, &previous_action);
    const interval* found = interval_tree_visit(root, &query, nullptr, nullptr);
    sigaction(SIGSEGV, &previous_action, nullptr);
    return found;
  }
};

TEST_F(IntervalTreeVisitCount, IsBoundedAmongBlocks)
{
  insert_columns(1);
  expect_bounded_visit_count(0, 1);
}

TEST_F(IntervalTreeVisitCount, IsBoundedForAColumnAmongColumns)
{
  insert_columns(10);
  expect_bounded_visit_count(0, 10);
  expect_bounded_visit_count(3, 4);
}

TEST_F(IntervalTreeVisitCount, IsBoundedForACellAmongColumns)
{
  insert_columns(10);
  expect_bounded_visit_count(5, 1);
}

} // namespace
