/* Attributes of communicators, datatypes and windows: the order, arguments and errors of their callbacks. */
/* RANKS 3 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check_condition(condition, #condition, __LINE__)

static void check_condition(int condition, const char* expression, int line)
{
  if (!condition) {
    fprintf(stderr, "line %d: check failed: %s\n", line, expression);
    abort();
  }
}

static char deletions[32]; /* the first character of each deleted value */
static int callback_result = MPI_SUCCESS;
static int inner_keyval;

static void check_deletions(const char* expected)
{
  CHECK(strcmp(deletions, expected) == 0);
  memset(deletions, 0, sizeof deletions);
}

static int record_deletion(const char* value)
{
  if (callback_result == MPI_SUCCESS)
    strncat(deletions, value, 1);
  return callback_result;
}

static int delete_from_comm(MPI_Comm comm, int keyval, void* value, void* state)
{
  int size = 0, is_finalized = 1;
  MPI_Finalized(&is_finalized);
  CHECK(!is_finalized && MPI_Comm_size(comm, &size) == MPI_SUCCESS && size > 0 && state == deletions);
  return record_deletion(value);
}

static int delete_from_type(MPI_Datatype type, int keyval, void* value, void* state)
{
  return record_deletion(value);
}

static int delete_from_window(MPI_Win window, int keyval, void* value, void* state)
{
  return record_deletion(value);
}

/* The copy is the rest of the string. It fails at '!', and is omitted at the end. */
static int copy_suffix(MPI_Comm comm, int keyval, void* state, void* value, void* copy, int* flag)
{
  char* suffix = (char*)value + 1;
  *(char**)copy = suffix;
  *flag = *suffix != '\0';
  return *suffix == '!' ? 12345 : MPI_SUCCESS;
}

static int delete_inner_attribute(MPI_Comm comm, int keyval, void* value, void* state)
{
  MPI_Comm_delete_attr(comm, inner_keyval);
  return MPI_Comm_free_keyval(&keyval);
}

static const char* get_comm_value(MPI_Comm comm, int keyval)
{
  const char* value = NULL;
  int flag = -1;
  CHECK(MPI_Comm_get_attr(comm, keyval, &value, &flag) == MPI_SUCCESS);
  return flag ? value : "absent";
}

static void check_copies(const int keyvals[3])
{
  int uncopied_keyval;
  MPI_Comm first, second, third = MPI_COMM_NULL;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &uncopied_keyval, NULL);
  MPI_Comm_dup(MPI_COMM_WORLD, &first);
  MPI_Comm_set_attr(first, keyvals[0], "old");
  MPI_Comm_set_attr(first, keyvals[1], "ab!");
  MPI_Comm_set_attr(first, keyvals[2], "z");
  MPI_Comm_set_attr(first, uncopied_keyval, "u");
  MPI_Comm_set_attr(first, keyvals[0], "new");
  check_deletions("o");
  MPI_Comm_dup(first, &second);
  CHECK(strcmp(get_comm_value(second, keyvals[0]), "new") == 0);
  CHECK(strcmp(get_comm_value(second, keyvals[1]), "b!") == 0);
  CHECK(strcmp(get_comm_value(second, keyvals[2]), "absent") == 0);
  CHECK(strcmp(get_comm_value(second, uncopied_keyval), "absent") == 0);

  MPI_Comm_set_attr(second, keyvals[1], "c!");
  check_deletions("b");
  CHECK(MPI_Comm_dup(second, &third) == MPI_ERR_OTHER && third == MPI_COMM_NULL);
  check_deletions("n");

  callback_result = MPI_ERR_INTERN;
  CHECK(MPI_Comm_set_attr(first, keyvals[0], "lost") == MPI_ERR_INTERN);
  CHECK(MPI_Comm_delete_attr(first, keyvals[0]) == MPI_ERR_INTERN);
  CHECK(MPI_Comm_free(&first) == MPI_ERR_INTERN && strcmp(get_comm_value(first, keyvals[0]), "new") == 0);
  callback_result = MPI_SUCCESS;
  MPI_Comm_free(&first);
  check_deletions("nza");

  int outer_keyval;
  inner_keyval = keyvals[0];
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, delete_inner_attribute, &outer_keyval, NULL);
  MPI_Comm_set_attr(second, outer_keyval, NULL);
  MPI_Comm_free(&second);
  check_deletions("nc");
  MPI_Comm_free_keyval(&uncopied_keyval);
  CHECK(uncopied_keyval == MPI_KEYVAL_INVALID);
}

static void check_predefined_keyvals(int size)
{
  const int keyvals[] = {MPI_HOST, MPI_IO, MPI_WTIME_IS_GLOBAL, MPI_UNIVERSE_SIZE, MPI_APPNUM, MPI_LASTUSEDCODE};
  const int expected[] = {MPI_PROC_NULL, MPI_ANY_SOURCE, 1, size, 0, MPI_ERR_LASTCODE};
  int *value = NULL, flag = 0;
  for (int i = 0; i < 6; i++)
    CHECK(MPI_Comm_get_attr(MPI_COMM_WORLD, keyvals[i], &value, &flag) == MPI_SUCCESS && flag && *value == expected[i]);
  CHECK(MPI_Attr_get(MPI_COMM_WORLD, MPI_TAG_UB, &value, &flag) == MPI_SUCCESS && flag && *value >= 32767);
  CHECK(MPI_Comm_set_attr(MPI_COMM_WORLD, MPI_TAG_UB, value) == MPI_ERR_KEYVAL);
  CHECK(MPI_Comm_delete_attr(MPI_COMM_WORLD, MPI_TAG_UB) == MPI_ERR_KEYVAL);
  CHECK(MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_KEYVAL_INVALID, &value, &flag) == MPI_ERR_KEYVAL);
}

static void check_datatypes(int rank, int comm_keyval)
{
  int keyval, flag = 0;
  char* value = NULL;
  char* rank_name = &"012"[rank];
  MPI_Datatype copy;
  MPI_Type_create_keyval(MPI_TYPE_DUP_FN, delete_from_type, &keyval, NULL);
  MPI_Type_set_attr(MPI_INT, keyval, rank_name);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Type_dup(MPI_INT, &copy);
  CHECK(MPI_Type_get_attr(copy, keyval, &value, &flag) == MPI_SUCCESS && flag && value == rank_name);
  CHECK(MPI_Type_get_attr(MPI_FLOAT, keyval, &value, &flag) == MPI_SUCCESS && !flag);
  CHECK(MPI_Type_set_attr(copy, comm_keyval, value) == MPI_ERR_KEYVAL);
  MPI_Type_set_attr(MPI_INT, keyval, "int");
  MPI_Type_free_keyval(&keyval);
  MPI_Type_free(&copy);
  check_deletions((char[]){*rank_name, *rank_name, '\0'});
}

static void check_window(void)
{
  int keyval, flag = 0, *unit = NULL;
  double memory[4];
  void* base = NULL;
  MPI_Aint* size = NULL;
  MPI_Win window;
  MPI_Win_create(memory, sizeof memory, sizeof *memory, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  CHECK(MPI_Win_get_attr(window, MPI_WIN_BASE, &base, &flag) == MPI_SUCCESS && flag && base == memory);
  CHECK(MPI_Win_get_attr(window, MPI_WIN_SIZE, &size, &flag) == MPI_SUCCESS && flag && *size == sizeof memory);
  CHECK(MPI_Win_get_attr(window, MPI_WIN_DISP_UNIT, &unit, &flag) == MPI_SUCCESS && flag && *unit == sizeof *memory);
  MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, delete_from_window, &keyval, NULL);
  MPI_Win_set_attr(window, keyval, "window");
  MPI_Win_free_keyval(&keyval);
  MPI_Win_free(&window);
  check_deletions("w");
}

int main(int argc, char** argv)
{
  int rank, size, keyvals[3];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Keyval_create(MPI_DUP_FN, delete_from_comm, &keyvals[0], deletions);
  for (int i = 1; i < 3; i++)
    MPI_Comm_create_keyval(copy_suffix, delete_from_comm, &keyvals[i], deletions);
  check_copies(keyvals);
  check_predefined_keyvals(size);
  check_datatypes(rank, keyvals[0]);
  check_window();

  MPI_Comm_set_attr(MPI_COMM_WORLD, keyvals[1], "World");
  for (int i = 0; i < 3; i++) {
    MPI_Comm_set_attr(MPI_COMM_SELF, keyvals[i], &"123"[i]);
    MPI_Comm_free_keyval(&keyvals[i]);
  }
  MPI_Finalize();
  check_deletions("321Wi");
  return 0;
}
