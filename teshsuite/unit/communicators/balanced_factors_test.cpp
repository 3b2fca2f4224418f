#include <algorithm>
#include <climits>
#include <gtest/gtest.h>
#include <vector>

extern "C" {
#include "runtime/conformance/topology/balanced_factors.h"
}

namespace
{

using Factors = std::vector<int>;

Factors compute_factors(int product, size_t count)
{
  Factors factors(count);
  balanced_factors_compute(product, static_cast<int>(count), factors.data());
  return factors;
}

// Returns all non-increasing sequences of `count` factors of `product`.
std::vector<Factors> list_factorizations(int product, size_t count)
{
  std::vector<Factors> sequences = {{product}};
  for (size_t length = 1; length < count; length++) {
    std::vector<Factors> longer;
    for (const Factors& sequence : sequences) {
      for (int factor = 1; factor <= sequence.back(); factor++) {
        if (sequence.back() % factor != 0)
          continue;
        longer.push_back(sequence);
        longer.back().back() = factor;
        longer.back().push_back(sequence.back() / factor);
      }
    }
    sequences = longer;
  }
  std::erase_if(sequences, [](const Factors& sequence) { return !std::ranges::is_sorted(sequence, std::greater()); });
  return sequences;
}

// Smaller is better.
Factors get_cost(const Factors& factors)
{
  Factors cost = {factors.front() - factors.back()};
  std::transform(factors.rbegin(), factors.rend(), std::back_inserter(cost), std::negate());
  return cost;
}

TEST(BalancedFactors, EqualTheBestOfAnExhaustiveSearch)
{
  for (int product = 1; product <= 600; product++) {
    for (size_t count = 1; count <= 5; count++)
      ASSERT_EQ(compute_factors(product, count), std::ranges::min(list_factorizations(product, count), {}, get_cost));
  }
}

TEST(BalancedFactors, BreakTiesByTheSmallestFactors)
{
  EXPECT_EQ(compute_factors(5040, 3), (Factors{21, 16, 15}));
  EXPECT_EQ(compute_factors(98784, 5), (Factors{14, 14, 9, 8, 7}));
}

TEST(BalancedFactors, HandleTheExtremeProducts)
{
  EXPECT_EQ(compute_factors(INT_MAX, 2), (Factors{INT_MAX, 1}));
  EXPECT_EQ(compute_factors(46340 * 46340, 2), (Factors{46340, 46340}));
  EXPECT_EQ(compute_factors(1 << 30, 30), Factors(30, 2));
  EXPECT_EQ(compute_factors(2095133040, 1), Factors{2095133040});
}

} // namespace
