/* The sizes of predefined datatypes, their external32 form, and the errors of the datatype calls. */
/* RANKS 1 */
/* CONFIGURATIONS plain wrapper-optimised */
#include <assert.h>
#include <float.h>
#include <limits.h>
#include <mpi.h>
#include <stdint.h>
#include <string.h>
#include <wchar.h>

static int get_size(MPI_Datatype type)
{
  int size = 0;
  MPI_Type_size(type, &size);
  return size;
}

/* `value` has `length` significant bytes. */
static void expect_external32(const void* value, size_t length, MPI_Datatype type, const char* expected, MPI_Aint size)
{
  char packed[40];
  char unpacked[40];
  MPI_Aint actual_size = 0;
  MPI_Aint position = 1;
  MPI_Pack_external_size("external32", 1, type, &actual_size);
  MPI_Pack_external("external32", (void*)value, 1, type, packed, sizeof packed, &position);
  assert(actual_size == size && position == 1 + size && memcmp(packed + 1, expected, size) == 0);
  position = 1;
  MPI_Unpack_external("external32", packed, sizeof packed, &position, unpacked, 1, type);
  assert(position == 1 + size && memcmp(unpacked, value, length) == 0);
}

static void test_external32(void)
{
  static const char minus_one_and_a_half[16] = "\xbf\xff\x80";
  static const struct {
    double value;
    int index;
  } pair = {2, 3};
  expect_external32(&(long){-2}, sizeof(long), MPI_LONG, "\xff\xff\xff\xfe", 4);
  expect_external32(&(unsigned long){0xfffffffe}, sizeof(long), MPI_UNSIGNED_LONG, "\xff\xff\xff\xfe", 4);
  expect_external32(&(wchar_t){0xfb01}, sizeof(wchar_t), MPI_WCHAR, "\xfb\x01", 2);
  expect_external32((float[]){1, -2}, 2 * sizeof(float), MPI_C_FLOAT_COMPLEX, "\x3f\x80\0\0\xc0\0\0\0", 8);
  expect_external32(&pair, sizeof(double) + sizeof(int), MPI_DOUBLE_INT, "\x40\0\0\0\0\0\0\0\0\0\0\3", 12);
  expect_external32(&(long double){-1.5}, LDBL_MANT_DIG == 64 ? 10 : 16, MPI_LONG_DOUBLE, minus_one_and_a_half, 16);
  expect_external32((uint64_t[]){0, 0xbfff800000000000}, 16, MPI_REAL16, minus_one_and_a_half, 16);
}

static void test_fortran_types(void)
{
  MPI_Datatype type, same_type;
  int integers[2], counts[3], combiner;
  assert(get_size(MPI_INTEGER1) == 1 && get_size(MPI_COMPLEX32) == 32 && get_size(MPI_SHORT_INT) == 6);
  MPI_Type_create_f90_integer(10, &type);
  assert(get_size(type) == 8);
  MPI_Type_create_f90_real(7, MPI_UNDEFINED, &type);
  MPI_Type_create_f90_real(7, MPI_UNDEFINED, &same_type);
  assert(type == same_type && get_size(type) == 8);
  MPI_Type_create_f90_complex(30, 40, &type);
  MPI_Type_get_envelope(type, &counts[0], &counts[1], &counts[2], &combiner);
  MPI_Type_get_contents(type, 2, 0, 0, integers, NULL, NULL);
  assert(get_size(type) == 32 && combiner == MPI_COMBINER_F90_COMPLEX && integers[0] == 30 && integers[1] == 40);
  MPI_Type_match_size(MPI_TYPECLASS_INTEGER, 2, &type);
  assert(type == MPI_INTEGER2);
}

static void expect_error(int error_code, int expected_class)
{
  int error_class = MPI_SUCCESS;
  MPI_Error_class(error_code, &error_class);
  assert(error_class == expected_class);
}

static void test_errors(void)
{
  MPI_Datatype type, large;
  int values[2] = {1, 2}, packed[2], position = 1;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  expect_error(MPI_Type_contiguous(-1, MPI_INT, &type), MPI_ERR_COUNT);
  expect_error(MPI_Type_contiguous(1, MPI_DATATYPE_NULL, &type), MPI_ERR_TYPE);
  expect_error(MPI_Type_contiguous(1, MPI_INT, NULL), MPI_ERR_ARG);
  expect_error(MPI_Type_vector(1, -1, 1, MPI_INT, &type), MPI_ERR_ARG);
  expect_error(MPI_Type_indexed(2, (int[]){1, -1}, values, MPI_INT, &type), MPI_ERR_ARG);
  expect_error(MPI_Type_indexed(2, values, NULL, MPI_INT, &type), MPI_ERR_ARG);
  expect_error(MPI_Type_create_struct(1, values, (MPI_Aint[]){0}, NULL, &type), MPI_ERR_ARG);
  expect_error(MPI_Type_create_struct(1, values, (MPI_Aint[]){0}, (MPI_Datatype[]){MPI_DATATYPE_NULL}, &type),
               MPI_ERR_TYPE);
  expect_error(MPI_Type_create_subarray(1, (int[]){4}, (int[]){2}, (int[]){3}, MPI_ORDER_C, MPI_INT, &type),
               MPI_ERR_ARG);
  expect_error(MPI_Type_create_darray(2, 0, 1, (int[]){10}, (int[]){MPI_DISTRIBUTE_BLOCK}, (int[]){4}, (int[]){2},
                                      MPI_ORDER_C, MPI_INT, &type),
               MPI_ERR_ARG);
  expect_error(MPI_Type_create_f90_real(34, MPI_UNDEFINED, &type), MPI_ERR_ARG);
  expect_error(MPI_Type_match_size(MPI_TYPECLASS_REAL, 3, &type), MPI_ERR_ARG);
  expect_error(MPI_Type_commit(NULL), MPI_ERR_ARG);
  expect_error(MPI_Type_size(MPI_INT, NULL), MPI_ERR_ARG);
  expect_error(MPI_Type_get_contents(MPI_INT, 0, 0, 0, NULL, NULL, NULL), MPI_ERR_TYPE);
  expect_error(MPI_Get_count(MPI_STATUS_IGNORE, MPI_INT, values), MPI_ERR_ARG);
  expect_error(MPI_Pack(values, 2, MPI_INT, packed, sizeof packed, &position, MPI_COMM_WORLD), MPI_ERR_TRUNCATE);
  expect_error(MPI_Unpack(packed, sizeof packed, &position, values, 2, MPI_INT, MPI_COMM_WORLD), MPI_ERR_TRUNCATE);
  expect_error(MPI_Pack(NULL, 1, MPI_INT, packed, sizeof packed, &position, MPI_COMM_WORLD), MPI_ERR_BUFFER);
  expect_error(MPI_Pack_external_size("native", 1, MPI_INT, &(MPI_Aint){0}), MPI_ERR_UNSUPPORTED_DATAREP);
  assert(position == 1);
  MPI_Type_vector(INT_MAX, INT_MAX, INT_MAX, MPI_CHAR, &large);
  expect_error(MPI_Type_contiguous(3, large, &type), MPI_ERR_ARG);
  expect_error(MPI_Type_get_contents(large, 2, 0, 1, values, NULL, &type), MPI_ERR_ARG);
  expect_error(MPI_Pack(values, 0, large, packed, sizeof packed, &position, MPI_COMM_WORLD), MPI_ERR_TYPE);
  MPI_Type_free(&large);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  test_external32();
  test_fortran_types();
  test_errors();
  MPI_Finalize();
  return 0;
}
