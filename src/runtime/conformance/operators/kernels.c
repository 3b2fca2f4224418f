#include "runtime/conformance/operators/kernels.h"

#include <limits.h>
#include <math.h>
#include <string.h>

typedef void kernel(const void* in, void* inout, int64_t count);

struct arithmetic {
  kernel* kernels[OPERATOR_MAXLOC];
  int (*compare_values)(const void* left, const void* right); /* nullptr if the type is not ordered */
};

/* `statement` updates `b`, an element of `inout`, with `a`, the same element of `in`. */
#define DEFINE_KERNEL(operation, name, statement)                                                                      \
  static void operation##_##name(const void* in, void* inout, int64_t count)                                           \
  {                                                                                                                    \
    for (int64_t i = 0; i < count; i++) {                                                                              \
      name##_value a;                                                                                                  \
      name##_value b;                                                                                                  \
      memcpy(&a, (const name##_value*)in + i, sizeof a);                                                               \
      memcpy(&b, (name##_value*)inout + i, sizeof b);                                                                  \
      statement;                                                                                                       \
      memcpy((name##_value*)inout + i, &b, sizeof b);                                                                  \
    }                                                                                                                  \
  }

#define DEFINE_ORDERED_KERNELS(name, type)                                                                             \
  __extension__ typedef type name##_value [[gnu::aligned(1), gnu::may_alias]];                                         \
  DEFINE_KERNEL(maximize, name, b = a < b ? b : a)                                                                     \
  DEFINE_KERNEL(minimize, name, b = a < b ? a : b)                                                                     \
  DEFINE_KERNEL(apply_land, name, b = a != 0 && b != 0)                                                                \
  DEFINE_KERNEL(apply_lor, name, b = a != 0 || b != 0)                                                                 \
  DEFINE_KERNEL(apply_lxor, name, b = (a != 0) != (b != 0))                                                            \
  static int compare_##name(const void* left, const void* right)                                                       \
  {                                                                                                                    \
    name##_value a = *(const name##_value*)left;                                                                       \
    name##_value b = *(const name##_value*)right;                                                                      \
    return (a > b) - (a < b);                                                                                          \
  }

#define ORDERED_KERNELS(name)                                                                                          \
  add_##name, maximize_##name, minimize_##name, multiply_##name, apply_land_##name, apply_lor_##name, apply_lxor_##name

/* An overflow wraps around. */
#define DEFINE_INTEGER_ARITHMETIC(name, type)                                                                          \
  DEFINE_ORDERED_KERNELS(name, type)                                                                                   \
  DEFINE_KERNEL(add, name, (void)__builtin_add_overflow(a, b, &b))                                                     \
  DEFINE_KERNEL(multiply, name, (void)__builtin_mul_overflow(a, b, &b))                                                \
  DEFINE_KERNEL(apply_band, name, b &= a)                                                                              \
  DEFINE_KERNEL(apply_bor, name, b |= a)                                                                               \
  DEFINE_KERNEL(apply_bxor, name, b ^= a)                                                                              \
  static const struct arithmetic name##_arithmetic = {                                                                 \
      {ORDERED_KERNELS(name), apply_band_##name, apply_bor_##name, apply_bxor_##name}, compare_##name}

/* Also defines the arithmetic of the complex type with the same precision. */
#define DEFINE_REAL_ARITHMETIC(name, type)                                                                             \
  DEFINE_ORDERED_KERNELS(name, type)                                                                                   \
  DEFINE_KERNEL(add, name, b += a)                                                                                     \
  DEFINE_KERNEL(multiply, name, b *= a)                                                                                \
  typedef struct {                                                                                                     \
    name##_value real, imaginary;                                                                                      \
  } complex_##name##_value;                                                                                            \
  DEFINE_KERNEL(add, complex_##name, b = ((typeof(b)){a.real + b.real, a.imaginary + b.imaginary}))                    \
  DEFINE_KERNEL(multiply, complex_##name,                                                                              \
                b = ((typeof(b)){(a.real * b.real) - (a.imaginary * b.imaginary),                                      \
                                 (a.real * b.imaginary) + (a.imaginary * b.real)}))                                    \
  static const struct arithmetic name##_arithmetic = {{ORDERED_KERNELS(name)}, compare_##name};                        \
  static const struct arithmetic complex_##name##_arithmetic = {                                                       \
      {[OPERATOR_SUM] = add_complex_##name, [OPERATOR_PROD] = multiply_complex_##name}}

DEFINE_INTEGER_ARITHMETIC(int8, int8_t);
DEFINE_INTEGER_ARITHMETIC(int16, int16_t);
DEFINE_INTEGER_ARITHMETIC(int32, int32_t);
DEFINE_INTEGER_ARITHMETIC(int64, int64_t);
DEFINE_INTEGER_ARITHMETIC(int128, __int128);
DEFINE_INTEGER_ARITHMETIC(uint8, uint8_t);
DEFINE_INTEGER_ARITHMETIC(uint16, uint16_t);
DEFINE_INTEGER_ARITHMETIC(uint32, uint32_t);
DEFINE_INTEGER_ARITHMETIC(uint64, uint64_t);
DEFINE_REAL_ARITHMETIC(float, float);
DEFINE_REAL_ARITHMETIC(double, double);
DEFINE_REAL_ARITHMETIC(long_double, long double);
#if defined(__clang__) && defined(__SIZEOF_FLOAT128__)
DEFINE_REAL_ARITHMETIC(quad, __float128);
#else
DEFINE_REAL_ARITHMETIC(quad, _Float128);
#endif

static const struct arithmetic byte_arithmetic = {
    {[OPERATOR_BAND] = apply_band_uint8, [OPERATOR_BOR] = apply_bor_uint8, [OPERATOR_BXOR] = apply_bxor_uint8}};
static const struct arithmetic bool_arithmetic = {
    {[OPERATOR_LAND] = apply_land_uint8, [OPERATOR_LOR] = apply_lor_uint8, [OPERATOR_LXOR] = apply_lxor_uint8}};

/* By class, and by the binary logarithm of the size. SMPI accepts characters and Fortran's LOGICAL as integers. */
static const struct arithmetic* const arithmetics[ELEMENT_PAIR + 1][6] = {
    [ELEMENT_BYTE] = {&byte_arithmetic},
    [ELEMENT_CHARACTER] = {CHAR_MIN < 0 ? &int8_arithmetic : &uint8_arithmetic, [2] = &int32_arithmetic},
    [ELEMENT_SIGNED] = {&int8_arithmetic, &int16_arithmetic, &int32_arithmetic, &int64_arithmetic, &int128_arithmetic},
    [ELEMENT_UNSIGNED] = {&uint8_arithmetic, &uint16_arithmetic, &uint32_arithmetic, &uint64_arithmetic},
    [ELEMENT_LOGICAL] = {&bool_arithmetic, &int16_arithmetic, &int32_arithmetic, &int64_arithmetic},
    [ELEMENT_REAL] = {[2] = &float_arithmetic, &double_arithmetic, &quad_arithmetic},
    [ELEMENT_LONG_DOUBLE] = {[4] = &long_double_arithmetic},
    [ELEMENT_COMPLEX] = {[3] = &complex_float_arithmetic, &complex_double_arithmetic, &complex_quad_arithmetic},
    [ELEMENT_LONG_DOUBLE_COMPLEX] = {[5] = &complex_long_double_arithmetic},
};

static const struct arithmetic* find_arithmetic(const struct datatype* element)
{
  if (element->element_class == ELEMENT_NONE || element->element_class == ELEMENT_PAIR)
    return nullptr;
  return arithmetics[element->element_class][__builtin_ctzll((uint64_t)element->size)];
}

bool kernels_is_defined(enum operator_code code, const struct datatype* element)
{
  if (code >= OPERATOR_MAXLOC)
    return element->element_class == ELEMENT_PAIR;
  const struct arithmetic* arithmetic = find_arithmetic(element);
  return arithmetic != nullptr && arithmetic->kernels[code] != nullptr;
}

/* Keeps the pair whose value compares to the other as `preferred_order`, and of equal values the lower index. */
static void select_pairs(int preferred_order, const struct datatype* pair, const char* in, char* inout, int64_t count)
{
  const struct arithmetic* value = find_arithmetic(pair->pair_members[0]);
  const struct arithmetic* index = find_arithmetic(pair->pair_members[1]);
  int64_t index_offset = pair->pair_members[0]->size;
  for (int64_t i = 0; i < count; i++, in += pair->size, inout += pair->size) {
    int order = value->compare_values(in, inout);
    if (order == preferred_order || (order == 0 && index->compare_values(in + index_offset, inout + index_offset) < 0))
      memcpy(inout, in, (size_t)pair->size);
  }
}

void kernels_apply_operator(enum operator_code code, const struct datatype* element, const void* in, void* inout,
                            int64_t count)
{
  if (code >= OPERATOR_MAXLOC)
    select_pairs(code == OPERATOR_MAXLOC ? 1 : -1, element, in, inout, count);
  else
    find_arithmetic(element)->kernels[code](in, inout, count);
}
