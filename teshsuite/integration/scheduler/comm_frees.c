/* Orders of communicator frees that are no deadlock. The first argument names the scenario. */
#include <mpi.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

static int rank;

static MPI_Comm duplicate_world(void)
{
  MPI_Comm comm;
  MPI_Comm_dup(WORLD, &comm);
  return comm;
}

static int free_attribute(MPI_Comm comm, int key, void* value, void* state)
{
  return MPI_Comm_free(value);
}

static void attach_duplicate(MPI_Comm owner, MPI_Comm* duplicate)
{
  int key;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_attribute, &key, NULL);
  MPI_Comm_set_attr(owner, key, duplicate);
  MPI_Comm_free_keyval(&key);
}

/* The ranks attach the duplicates in different orders. */
static void free_in_callbacks(void)
{
  static MPI_Comm duplicates[3];
  MPI_Comm owner = duplicate_world();
  for (int i = 0; i < 3; i++)
    duplicates[i] = duplicate_world();
  attach_duplicate(owner, &duplicates[rank % 2]);
  attach_duplicate(owner, &duplicates[1 - rank % 2]);
  MPI_Comm_free(&owner);
  if (rank == 0)
    MPI_Comm_free(&duplicates[2]);
  else
    attach_duplicate(MPI_COMM_SELF, &duplicates[2]);
}

static void free_late(void)
{
  MPI_Comm comms[] = {duplicate_world(), duplicate_world()};
  for (int i = 0; i < 2; i++) {
    if (rank == i)
      sleep(i == 0 ? 100 : 100000);
    MPI_Comm_free(&comms[i]);
  }
}

/* Rank 0 waits for rank 1 in the first free, and rank 2 for rank 0 in the second. */
static void leak_on_one_rank(void)
{
  MPI_Comm pair, other_pair;
  MPI_Comm_split(WORLD, rank == 2, 0, &pair);
  MPI_Comm_split(WORLD, rank == 1, 0, &other_pair);
  if (rank != 1)
    MPI_Comm_free(&pair);
  MPI_Comm_free(&other_pair);
  MPI_Barrier(WORLD);
}

static void leak_while_polling(void)
{
  MPI_Comm comm = duplicate_world();
  if (rank != 1)
    MPI_Comm_free(&comm);
  MPI_Request request;
  MPI_Ibarrier(WORLD, &request);
  for (int flag = 0; !flag;)
    MPI_Test(&request, &flag, MPI_STATUS_IGNORE);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  if (strcmp(argv[1], "free_in_callbacks") == 0)
    free_in_callbacks();
  else if (strcmp(argv[1], "free_late") == 0)
    free_late();
  else if (strcmp(argv[1], "leak_on_one_rank") == 0)
    leak_on_one_rank();
  else
    leak_while_polling();
  MPI_Finalize();
  return 0;
}
