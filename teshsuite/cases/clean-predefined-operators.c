/* Each predefined operator computes the right value on each class of datatypes, and rejects the others. */
/* RANKS 3 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <complex.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define CHECK(condition)                                                                                               \
  ((condition) ? 0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), MPI_Abort(MPI_COMM_WORLD, 1)))

/* Reduces the values `a`, `b` and `c` of the three ranks, collectively and locally. The last element is a guard. */
#define CHECK_REDUCTION(c_type, type, op, a, b, c, expected)                                                           \
  do {                                                                                                                 \
    __extension__ typedef c_type element;                                                                              \
    element values[3] = {a, b, c};                                                                                     \
    element input[2] = {values[rank], values[rank]};                                                                   \
    element output[3] = {0, 0, 1};                                                                                     \
    MPI_Allreduce(input, output, 2, type, op, MPI_COMM_WORLD);                                                         \
    CHECK(output[0] == (element)(expected) && output[1] == output[0] && output[2] == 1);                               \
    MPI_Reduce_local(&values[1], &values[2], 1, type, op);                                                             \
    MPI_Reduce_local(&values[0], &values[2], 1, type, op);                                                             \
    CHECK(values[2] == output[0]);                                                                                     \
  } while (0)

#define CHECK_LOGICAL(c_type, type)                                                                                    \
  CHECK_REDUCTION(c_type, type, MPI_LAND, 1, 2, 4, 1);                                                                 \
  CHECK_REDUCTION(c_type, type, MPI_LAND, 1, 0, 1, 0);                                                                 \
  CHECK_REDUCTION(c_type, type, MPI_LOR, 0, 2, 0, 1);                                                                  \
  CHECK_REDUCTION(c_type, type, MPI_LXOR, 1, 2, 0, 0)

#define CHECK_BITWISE(c_type, type)                                                                                    \
  CHECK_REDUCTION(c_type, type, MPI_BAND, 7, 14, 6, 6);                                                                \
  CHECK_REDUCTION(c_type, type, MPI_BOR, 1, 9, 64, 73);                                                                \
  CHECK_REDUCTION(c_type, type, MPI_BXOR, 1, 9, -1, ~8)

#define CHECK_ORDERED(c_type, type)                                                                                    \
  CHECK_REDUCTION(c_type, type, MPI_SUM, 3, 40, 5, 48);                                                                \
  CHECK_REDUCTION(c_type, type, MPI_PROD, 3, 4, 5, 60);                                                                \
  CHECK_REDUCTION(c_type, type, MPI_MAX, 3, -1, 5, (element) - 1 > 0 ? -1 : 5);                                        \
  CHECK_REDUCTION(c_type, type, MPI_MIN, 3, -1, 5, (element) - 1 > 0 ? 3 : -1);                                        \
  CHECK_LOGICAL(c_type, type)

#define CHECK_INTEGER(c_type, type)                                                                                    \
  CHECK_ORDERED(c_type, type);                                                                                         \
  CHECK_BITWISE(c_type, type)

#define CHECK_COMPLEX(c_type, type)                                                                                    \
  CHECK_REDUCTION(c_type, type, MPI_SUM, 1 + 2 * I, 3 - I, I, 4 + 2 * I);                                              \
  CHECK_REDUCTION(c_type, type, MPI_PROD, 1 + 2 * I, 3 - I, I, -5 + 5 * I)

/* Ranks 0 and 2 tie in the first element, and rank 2 has the lower index. */
#define CHECK_PAIR(value_type, index_type, type)                                                                       \
  do {                                                                                                                 \
    struct {                                                                                                           \
      value_type value;                                                                                                \
      index_type index;                                                                                                \
    } input[2] = {{rank == 1 ? -4 : 7, 9 - rank}, {-rank, rank}}, maxima[2], minima[2];                                \
    MPI_Allreduce(input, maxima, 2, type, MPI_MAXLOC, MPI_COMM_WORLD);                                                 \
    MPI_Allreduce(input, minima, 2, type, MPI_MINLOC, MPI_COMM_WORLD);                                                 \
    CHECK(maxima[0].value == 7 && maxima[0].index == 7 && maxima[1].value == 0 && maxima[1].index == 0);               \
    CHECK(minima[0].value == -4 && minima[0].index == 8 && minima[1].value == -2 && minima[1].index == 2);             \
  } while (0)

typedef float binary128 __attribute__((mode(TF)));
typedef float complex binary128_complex __attribute__((mode(TC)));

static int rank;

static void check_narrow_integers(void)
{
  CHECK_INTEGER(char, MPI_CHAR);
  CHECK_INTEGER(signed char, MPI_SIGNED_CHAR);
  CHECK_INTEGER(unsigned char, MPI_UNSIGNED_CHAR);
  CHECK_INTEGER(short, MPI_SHORT);
  CHECK_INTEGER(uint16_t, MPI_UINT16_T);
}

static void check_wide_integers(void)
{
  CHECK_INTEGER(int, MPI_INT);
  CHECK_INTEGER(unsigned, MPI_UNSIGNED);
  CHECK_INTEGER(uint64_t, MPI_UINT64_T);
}

static void check_other_integers(void)
{
  CHECK_INTEGER(MPI_Aint, MPI_AINT);
  CHECK_INTEGER(int8_t, MPI_INTEGER1);
  CHECK_INTEGER(int64_t, MPI_INTEGER8);
  CHECK_INTEGER(__int128, MPI_INTEGER16);
  CHECK_BITWISE(unsigned char, MPI_BYTE);
  CHECK_LOGICAL(bool, MPI_C_BOOL);
  CHECK_LOGICAL(int, MPI_LOGICAL);
}

static void check_reals(void)
{
  CHECK_ORDERED(float, MPI_REAL4);
  CHECK_ORDERED(double, MPI_DOUBLE);
  CHECK_ORDERED(long double, MPI_LONG_DOUBLE);
  CHECK_ORDERED(binary128, MPI_REAL16);
  CHECK_REDUCTION(binary128, MPI_REAL16, MPI_SUM, 1, 0x1p-100, 0, (element)1 + 0x1p-100);
  CHECK_COMPLEX(float complex, MPI_COMPLEX8);
  CHECK_COMPLEX(double complex, MPI_COMPLEX16);
  CHECK_COMPLEX(binary128_complex, MPI_COMPLEX32);
  CHECK_COMPLEX(long double complex, MPI_C_LONG_DOUBLE_COMPLEX);
}

/* SMPI's mpi.h defines these types only for C++. */
static void check_cxx_types(void)
{
  if (MPI_CXX_BOOL == MPI_DATATYPE_NULL)
    return;
  CHECK_LOGICAL(bool, MPI_CXX_BOOL);
  CHECK_COMPLEX(double complex, MPI_CXX_DOUBLE_COMPLEX);
}

static void check_pairs(void)
{
  CHECK_PAIR(short, int, MPI_SHORT_INT);
  CHECK_PAIR(int, int, MPI_2INT);
  CHECK_PAIR(long, int, MPI_LONG_INT);
  CHECK_PAIR(float, int, MPI_FLOAT_INT);
  CHECK_PAIR(double, int, MPI_DOUBLE_INT);
  CHECK_PAIR(long double, int, MPI_LONG_DOUBLE_INT);
  CHECK_PAIR(float, float, MPI_2REAL);
  CHECK_PAIR(double, double, MPI_2DOUBLE_PRECISION);
}

static int reduce_with(MPI_Datatype type, MPI_Op op)
{
  long double input[2] = {0}, output[2];
  int error_class;
  MPI_Error_class(MPI_Allreduce(input, output, 1, type, op, MPI_COMM_WORLD), &error_class);
  return error_class;
}

static void check_rejections(void)
{
  MPI_Datatype mixed;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 8}, (MPI_Datatype[]){MPI_INT, MPI_DOUBLE}, &mixed);
  MPI_Type_commit(&mixed);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  CHECK(reduce_with(mixed, MPI_SUM) == MPI_ERR_OP);
  CHECK(reduce_with(MPI_DOUBLE, MPI_BAND) == MPI_ERR_OP);
  CHECK(reduce_with(MPI_C_FLOAT_COMPLEX, MPI_MAX) == MPI_ERR_OP);
  CHECK(reduce_with(MPI_BYTE, MPI_SUM) == MPI_ERR_OP);
  CHECK(reduce_with(MPI_C_BOOL, MPI_SUM) == MPI_ERR_OP);
  CHECK(reduce_with(MPI_INT, MPI_MINLOC) == MPI_ERR_OP);
  CHECK(reduce_with(MPI_2INT, MPI_SUM) == MPI_ERR_OP);
  CHECK(reduce_with(MPI_INT, MPI_REPLACE) == MPI_ERR_OP);
  MPI_Type_free(&mixed);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  check_narrow_integers();
  check_wide_integers();
  check_other_integers();
  check_reals();
  check_cxx_types();
  check_pairs();
  check_rejections();
  int is_commutative = 0;
  MPI_Op_commutative(MPI_MAXLOC, &is_commutative);
  CHECK(is_commutative);
  MPI_Finalize();
}
