/* Seeded random numbers that are the same with every standard library, unlike its distributions. */
#ifndef SMPI_LEAKS_RNG_HPP
#define SMPI_LEAKS_RNG_HPP

#include <iterator>
#include <random>

class Rng
{
public:
  explicit Rng(unsigned seed) : engine(seed) {}

  int draw_between(int min, int max) { return min + static_cast<int>(engine() % (max - min + 1)); }
  bool draw_one_in(int outcome_count) { return draw_between(1, outcome_count) == 1; }

  template <class Items> auto pick_item(const Items& items)
  {
    return *std::next(std::begin(items), draw_between(0, static_cast<int>(std::size(items)) - 1));
  }

private:
  std::mt19937 engine;
};

#endif
