/* The group calls keep the order that the standard specifies, and each result has its own lifetime. */
/* RANKS 6 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <assert.h>
#include <limits.h>
#include <mpi.h>
#include <stddef.h>

static MPI_Group world;

/* Checks that `group` has the world ranks `expected`, and frees it. */
static void check_and_free(MPI_Group* group, int expected_size, const int* expected)
{
  int size, rank, world_rank, expected_rank = MPI_UNDEFINED, actual[6];
  MPI_Group_size(*group, &size);
  assert(size == expected_size);
  MPI_Group_translate_ranks(*group, size, (int[]){0, 1, 2, 3, 4, 5}, world, actual);
  MPI_Group_rank(world, &world_rank);
  for (int i = 0; i < size; i++) {
    assert(actual[i] == expected[i]);
    if (expected[i] == world_rank)
      expected_rank = i;
  }
  MPI_Group_rank(*group, &rank);
  assert(rank == expected_rank);
  assert((size == 0) == (*group == MPI_GROUP_EMPTY));
  MPI_Group_free(group);
  assert(*group == MPI_GROUP_NULL);
}

static int compare_groups(MPI_Group left, MPI_Group right)
{
  int result;
  MPI_Group_compare(left, right, &result);
  return result;
}

static void check_set_operations(void)
{
  MPI_Group first, second, result;
  MPI_Group_incl(world, 4, (int[]){5, 0, 3, 1}, &first);
  MPI_Group_incl(world, 3, (int[]){1, 4, 5}, &second);
  MPI_Group_union(first, second, &result);
  check_and_free(&result, 5, (int[]){5, 0, 3, 1, 4});
  MPI_Group_intersection(first, second, &result);
  check_and_free(&result, 2, (int[]){5, 1});
  MPI_Group_difference(first, second, &result);
  check_and_free(&result, 2, (int[]){0, 3});
  MPI_Group_difference(first, world, &result);
  check_and_free(&result, 0, NULL);
  MPI_Group_union(MPI_GROUP_EMPTY, second, &result);
  check_and_free(&result, 3, (int[]){1, 4, 5});
  MPI_Group_excl(first, 2, (int[]){3, 0}, &result);
  check_and_free(&result, 2, (int[]){0, 3});

  int translated[3];
  MPI_Group_translate_ranks(first, 3, (int[]){0, MPI_PROC_NULL, 1}, second, translated);
  assert(translated[0] == 2 && translated[1] == MPI_PROC_NULL && translated[2] == MPI_UNDEFINED);

  MPI_Group_incl(world, 3, (int[]){5, 4, 1}, &result);
  assert(compare_groups(second, result) == MPI_SIMILAR && compare_groups(first, result) == MPI_UNEQUAL);
  MPI_Group_free(&result);
  MPI_Group_excl(second, 0, NULL, &result);
  assert(compare_groups(second, result) == MPI_IDENT);
  MPI_Group_free(&second);
  check_and_free(&result, 3, (int[]){1, 4, 5});
  MPI_Group_free(&first);
}

static void check_ranges(void)
{
  MPI_Group result;
  MPI_Group_range_incl(world, 2, (int[][3]){{5, 0, -2}, {0, 3, 2}}, &result);
  check_and_free(&result, 5, (int[]){5, 3, 1, 0, 2});
  MPI_Group_range_incl(world, 2, (int[][3]){{4, 5, INT_MAX}, {2, 2, INT_MIN}}, &result);
  check_and_free(&result, 2, (int[]){4, 2});
  MPI_Group_range_excl(world, 1, (int[][3]){{4, 0, -3}}, &result);
  check_and_free(&result, 4, (int[]){0, 2, 3, 5});
  MPI_Group_range_excl(world, 1, (int[][3]){{0, 5, 1}}, &result);
  check_and_free(&result, 0, NULL);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  check_set_operations();
  check_ranges();
  MPI_Group_free(&world);
  MPI_Finalize();
  return 0;
}
