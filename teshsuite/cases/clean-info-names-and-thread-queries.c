/* Info objects, object names, and the queries that MPI allows at any time and from any thread. */
/* RANKS 2 */
/* FLAGS -pthread */
/* CONFIGURATIONS plain mmap no-plt wrapper-optimised */
#include <mpi.h>
#include <pthread.h>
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

static void check_phase(int expected_initialized, int expected_finalized)
{
  int initialized = -1, finalized = -1, version = 0, subversion = 0, length = 0;
  char library[MPI_MAX_LIBRARY_VERSION_STRING];
  MPI_Initialized(&initialized);
  MPI_Finalized(&finalized);
  MPI_Get_version(&version, &subversion);
  MPI_Get_library_version(library, &length);
  CHECK(initialized == expected_initialized && finalized == expected_finalized);
  CHECK(version == 3 && subversion == 1 && length > 0 && (size_t)length == strlen(library));
}

static void* query_from_thread(void* is_main)
{
  int level = -1;
  check_phase(1, 0);
  MPI_Query_thread(&level);
  MPI_Is_thread_main(is_main);
  CHECK(level == MPI_THREAD_FUNNELED && MPI_Wtime() >= 0);
  return NULL;
}

static void check_info(void)
{
  char text[MPI_MAX_INFO_VAL + 1];
  int flag = 0, count = 0;
  MPI_Info info, copy;
  MPI_Info_create(&info);
  MPI_Info_set(info, "second", "initial");
  MPI_Info_set(info, "removed", "");
  MPI_Info_set(info, "first", "1");
  MPI_Info_set(info, "second", "replaced");
  MPI_Info_dup(info, &copy);
  MPI_Info_delete(copy, "removed");
  CHECK(MPI_Info_delete(copy, "removed") == MPI_ERR_INFO_NOKEY && MPI_Info_set(copy, "", "1") == MPI_ERR_INFO_KEY);
  CHECK(MPI_Info_get_nkeys(info, &count) == MPI_SUCCESS && count == 3);
  MPI_Info_free(&info);
  CHECK(MPI_Info_get_nkeys(info, &count) == MPI_ERR_INFO);
  CHECK(MPI_Info_get_nthkey(copy, 1, text) == MPI_SUCCESS && strcmp(text, "first") == 0);
  CHECK(MPI_Info_get_nthkey(copy, 2, text) == MPI_ERR_ARG);
  CHECK(MPI_Info_get_valuelen(copy, "second", &count, &flag) == MPI_SUCCESS && flag && count == 8);
  CHECK(MPI_Info_get(copy, "second", 3, text, &flag) == MPI_SUCCESS && flag && strcmp(text, "rep") == 0);
  CHECK(MPI_Info_get(copy, "removed", 3, text, &flag) == MPI_SUCCESS && !flag && strcmp(text, "rep") == 0);
  MPI_Info_free(&copy);
  CHECK(MPI_Info_get(MPI_INFO_ENV, "maxprocs", MPI_MAX_INFO_VAL, text, &flag) == MPI_SUCCESS && flag);
  CHECK(strcmp(text, "2") == 0);
}

static void check_names(int rank)
{
  char name[MPI_MAX_OBJECT_NAME], long_name[2 * MPI_MAX_OBJECT_NAME] = {0};
  int length = -1;
  MPI_Comm comm;
  CHECK(MPI_Comm_get_name(MPI_COMM_WORLD, name, &length) == MPI_SUCCESS && strcmp(name, "MPI_COMM_WORLD") == 0);
  CHECK(MPI_Comm_get_name(MPI_COMM_SELF, name, &length) == MPI_SUCCESS && strcmp(name, "MPI_COMM_SELF") == 0);
  if (rank == 0) {
    MPI_Comm_set_name(MPI_COMM_WORLD, " all ");
    MPI_Type_set_name(MPI_INT, "index");
  }
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Barrier(comm);
  MPI_Comm_get_name(MPI_COMM_WORLD, name, &length);
  CHECK(strcmp(name, rank == 0 ? " all" : "MPI_COMM_WORLD") == 0 && (size_t)length == strlen(name));
  MPI_Type_get_name(MPI_INT, name, &length);
  CHECK(strcmp(name, rank == 0 ? "index" : "MPI_INT") == 0);
  CHECK(MPI_Comm_get_name(comm, name, &length) == MPI_SUCCESS && length == 0 && *name == '\0');
  memset(long_name, 'x', sizeof long_name - 1);
  MPI_Comm_set_name(comm, long_name);
  CHECK(MPI_Comm_get_name(comm, name, &length) == MPI_SUCCESS && length == MPI_MAX_OBJECT_NAME - 1);
  MPI_Comm_free(&comm);
}

int main(int argc, char** argv)
{
  int rank, level = -1, is_main = -1;
  pthread_t thread;
  check_phase(0, 0);
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  query_from_thread(&is_main);
  CHECK(level == MPI_THREAD_FUNNELED && is_main == 1 && MPI_Pcontrol(2, "phase") == MPI_SUCCESS);
  pthread_create(&thread, NULL, query_from_thread, &is_main);
  pthread_join(thread, NULL);
  CHECK(is_main == 0);
  check_info();
  check_names(rank);
  MPI_Finalize();
  check_phase(1, 1);
  return 0;
}
