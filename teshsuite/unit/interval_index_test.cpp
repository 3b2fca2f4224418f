#include "byte_sets.hpp"

#include <gtest/gtest.h>
#include <list>

extern "C" {
#include "runtime/state/bytes/interval_index.h"
}

namespace
{

class IntervalIndex : public testing::Test
{
protected:
  interval_index index{};

  void TearDown() override { interval_index_destroy(&index); }
};

// Adds cells in random order, on both sides of a page boundary of the byte map.
void add_random_cells(ModelledInterval& cells, Rng& rng)
{
  for (int remaining_count = rng.draw_one_in(4) ? 1 : rng.draw_between(10, 40); remaining_count > 0;
       remaining_count--) {
    int length = rng.draw_one_in(30) ? rng.draw_between(60, 200) : rng.draw_between(1, 8);
    cells.add({(1 << 20) + rng.draw_between(-40000, 40000), length, length + 9, rng.draw_between(1, 2)});
  }
  interval_measure(&cells);
}

TEST_F(IntervalIndex, VisitsExactlyTheOverlappingIntervals)
{
  std::list<ModelledInterval> members;
  Rng rng(1);
  int miss_count = 0;
  for (int step = 0; step < 3000; step++) {
    ModelledInterval& query = members.emplace_front();
    add_random_cells(query, rng);
    std::set<const interval*> expected;
    for (const auto& member : members) {
      if (&member != &query && has_common_byte(query.model, member.model))
        expected.insert(&member);
    }
    std::set<const interval*> visited;
    auto record_visit = [](interval* overlapping, void* visited_set) {
      return !static_cast<decltype(visited)*>(visited_set)->insert(overlapping).second;
    };
    ASSERT_EQ(interval_index_visit(&index, &query, record_visit, &visited), nullptr);
    ASSERT_EQ(visited, expected) << "step " << step;
    miss_count += static_cast<int>(expected.empty());

    interval_index_insert(&index, &query);
    while (static_cast<int>(members.size()) > rng.draw_between(2, 12)) {
      auto erased = std::next(members.begin(), rng.draw_between(0, static_cast<int>(members.size()) - 1));
      interval_index_erase(&index, &*erased);
      members.erase(erased);
    }
  }
  EXPECT_GT(miss_count, 300);
  EXPECT_LT(miss_count, 2700);
}

// The same six lists are inserted and erased repeatedly, so most results are memoized.
TEST_F(IntervalIndex, MemoizedResultsStayCorrect)
{
  Rng rng(2);
  ModelledInterval lists[6];
  for (ModelledInterval& list : lists) {
    for (int cell = 0; cell < 2 * MAX_SHORT_LIST_RANGES; cell++)
      list.add({int64_t{8} * rng.draw_between(0, 3000), 4, 0, 1});
    interval_measure(&list);
  }
  std::set<ModelledInterval*> members;
  int outcomes[2] = {};
  for (int step = 0; step < 3000; step++) {
    ModelledInterval* list = &lists[rng.draw_between(0, 5)];
    bool expected = std::any_of(members.begin(), members.end(),
                                [&](const auto* member) { return has_common_byte(member->model, list->model); });
    ASSERT_EQ(interval_index_visit(&index, list, nullptr, nullptr) != nullptr, expected) << "step " << step;
    outcomes[expected]++;
    if (members.erase(list) != 0) {
      interval_index_erase(&index, list);
    } else {
      members.insert(list);
      interval_index_insert(&index, list);
    }
  }
  EXPECT_GT(std::min(outcomes[0], outcomes[1]), 300);
}

} // namespace
