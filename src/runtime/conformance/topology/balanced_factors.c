#include "runtime/conformance/topology/balanced_factors.h"

#include <limits.h>
#include <stdint.h>
#include <string.h>

enum {
  MAX_FACTOR_COUNT = 31,   /* exceeds the number of prime factors of any int */
  MAX_DIVISOR_COUNT = 1600 /* that of 2,095,133,040 */
};

struct search {
  int count;
  int divisor_count;
  int divisors[MAX_DIVISOR_COUNT]; /* ascending */
  int prime_count;
  int primes[MAX_FACTOR_COUNT]; /* ascending, with repetitions */
  int current[MAX_FACTOR_COUNT];
  int best[MAX_FACTOR_COUNT];
  int best_difference;
};

static void list_divisors(struct search* search, int product)
{
  for (int divisor = 1; divisor <= product / divisor; divisor++) {
    if (product % divisor == 0)
      search->divisors[search->divisor_count++] = divisor;
  }
  for (int i = search->divisor_count; i-- > 0;) {
    if (product / search->divisors[i] != search->divisors[i])
      search->divisors[search->divisor_count++] = product / search->divisors[i];
  }
  for (int i = 1; i < search->divisor_count; i++) {
    for (; product % search->divisors[i] == 0; product /= search->divisors[i])
      search->primes[search->prime_count++] = search->divisors[i];
  }
}

/* Returns `base` to the power of `exponent`, or some number above INT_MAX. */
static int64_t compute_power(int64_t base, int exponent)
{
  int64_t power = 1;
  for (int i = 0; i < exponent && power <= INT_MAX; i++)
    power *= base;
  return power;
}

static int find_largest_prime(const struct search* search, int product)
{
  for (int i = search->prime_count; i-- > 0;) {
    if (product % search->primes[i] == 0)
      return search->primes[i];
  }
  return 1;
}

static void record_if_better(struct search* search)
{
  int index = search->count - 1;
  /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): `count` is positive */
  int difference = search->current[0] - search->current[index];
  while (index > 0 && search->current[index] == search->best[index])
    index--;
  if (difference < search->best_difference || search->current[index] > search->best[index]) {
    search->best_difference = difference;
    memcpy(search->best, search->current, sizeof search->best);
  }
}

/* Extends the first `depth` factors of `search->current` by factors of `remainder`, in each way that does
 * not exceed `best_difference`. */
/* NOLINTNEXTLINE(misc-no-recursion): at most MAX_FACTOR_COUNT levels */
static void extend_factors(struct search* search, int depth, int remainder)
{
  if (depth == search->count) {
    record_if_better(search);
    return;
  }
  int later_count = search->count - depth - 1;
  int largest_prime = find_largest_prime(search, remainder);
  int max_factor = depth == 0 ? remainder : search->current[depth - 1];
  for (int i = 0; i < search->divisor_count && search->divisors[i] <= max_factor; i++) {
    int factor = search->divisors[i];
    if (factor < largest_prime || remainder % factor != 0 || compute_power(factor, later_count + 1) < remainder)
      continue;
    search->current[depth] = factor;
    /* An improvement needs all factors to reach this. A larger `factor` only leaves less for the others. */
    int64_t min_factor = (int64_t)search->current[0] - search->best_difference;
    if (factor < min_factor)
      continue;
    if (min_factor > 1 && compute_power(min_factor, later_count) > remainder / factor)
      return;
    extend_factors(search, depth + 1, remainder / factor);
  }
}

void balanced_factors_compute(int product, int count, int* factors)
{
  struct search search = {.best_difference = INT_MAX};
  list_divisors(&search, product);
  /* With more factors than primes the smallest is 1, and the primes themselves are the best sequence. */
  if (count > search.prime_count) {
    for (int i = 0; i < count; i++)
      factors[i] = i < search.prime_count ? search.primes[search.prime_count - 1 - i] : 1;
    return;
  }
  search.count = count;
  extend_factors(&search, 0, product);
  memcpy(factors, search.best, (size_t)count * sizeof *factors);
}
