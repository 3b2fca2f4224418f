/* The watch lengthens calls after GCC has computed the offsets of the branches and jump tables that cross them. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

#define TIMES_4(code) code code code code
#define TIMES_1024(code) TIMES_4(TIMES_4(TIMES_4(TIMES_4(TIMES_4(code)))))

#define CASE(number)                                                                                                   \
  case number:                                                                                                         \
    return strlen(strchr(text, 'a' + (number) % 3)) * (number)

/* Has the name of an instrumented library function. The optimiser relies on the registers that it preserves. */
static __attribute__((noinline)) long own_getline(long value) __asm__("getline");
static long own_getline(long value)
{
  return value + 1;
}

__attribute__((noipa)) static long use_many_registers(long a, long b, long c, long d)
{
  long e = a * b, f = a * c, g = a * d, h = b * c, i = b * d, j = c * d, k = a * a, l = b * b, m = c * c, n = d * d;
  __asm__ volatile("" : "+r"(e), "+r"(f), "+r"(g), "+r"(h), "+r"(i), "+r"(j), "+r"(k), "+r"(l), "+r"(m), "+r"(n));
  long next = own_getline(a);
  __asm__ volatile(""
                   : "+r"(next), "+r"(e), "+r"(f), "+r"(g), "+r"(h), "+r"(i), "+r"(j), "+r"(k), "+r"(l), "+r"(m),
                     "+r"(n));
  return next + e + f + g + h + i + j + k + l + m + n;
}

/* NOLINTNEXTLINE(readability-function-size) */
__attribute__((noipa)) static size_t branch_far(int flags, const char* text)
{
  size_t sum = 0;
  if (__builtin_expect((flags & 4) != 0, 1)) {
    TIMES_1024(sum += strlen(text) + 1; __asm__ volatile("" :: : "memory");)
  }
  return sum + strlen(text);
}

__attribute__((noipa)) static size_t switch_far(int number, const char* text)
{
  switch (number) {
    CASE(1);
    CASE(2);
    CASE(3);
    CASE(4);
    CASE(5);
    CASE(6);
    CASE(7);
    CASE(8);
    CASE(9);
    CASE(10);
    CASE(11);
    CASE(12);
    CASE(13);
    default:
      return 0;
  }
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  size_t chosen = 0;
  for (int number = 0; number < 15; number++)
    chosen += switch_far(number, "abc");
  printf("result %zu %zu %zu %ld\n", branch_far(4, ""), branch_far(3, ""), chosen, use_many_registers(1, 2, 3, 4));
  MPI_Finalize();
  return 0;
}
