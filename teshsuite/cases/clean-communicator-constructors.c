/* Each constructor of an intracommunicator gives the specified members, properties and a context of its own. */
/* RANKS 6 */
/* CONFIGURATIONS plain mmap linked wrapper-optimised */
#include <assert.h>
#include <mpi.h>
#include <string.h>

static int world_rank;

/* Checks the rank and size of `comm`, and that a wildcard receive on MPI_COMM_WORLD and one on `comm` get their own
 * messages. Then frees `comm`. */
static void check_and_free(MPI_Comm* comm, int expected_rank, int expected_size)
{
  int rank, size, sum, sent[2] = {1, 2}, received[2];
  MPI_Comm_rank(*comm, &rank);
  MPI_Comm_size(*comm, &size);
  assert(rank == expected_rank && size == expected_size);
  MPI_Request sends[2];
  MPI_Isend(&sent[0], 1, MPI_INT, rank, 0, *comm, &sends[0]);
  MPI_Isend(&sent[1], 1, MPI_INT, world_rank, 0, MPI_COMM_WORLD, &sends[1]);
  MPI_Recv(&received[1], 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Recv(&received[0], 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, *comm, MPI_STATUS_IGNORE);
  MPI_Waitall(2, sends, MPI_STATUSES_IGNORE);
  assert(received[0] == 1 && received[1] == 2);
  MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, *comm);
  assert(sum == size * (size - 1) / 2);
  if (*comm != MPI_COMM_SELF) {
    MPI_Comm_free(comm);
    assert(*comm == MPI_COMM_NULL);
  }
}

static int compare_with_world(MPI_Comm comm)
{
  int result;
  MPI_Comm_compare(MPI_COMM_WORLD, comm, &result);
  return result;
}

static void check_splits(void)
{
  MPI_Comm comm = MPI_COMM_SELF;
  check_and_free(&comm, 0, 1);
  MPI_Comm_split(MPI_COMM_WORLD, 7, -world_rank, &comm);
  assert(compare_with_world(comm) == MPI_SIMILAR && compare_with_world(MPI_COMM_WORLD) == MPI_IDENT);
  check_and_free(&comm, 5 - world_rank, 6);
  MPI_Comm_split(MPI_COMM_WORLD, world_rank < 2 ? MPI_UNDEFINED : world_rank % 2, 0, &comm);
  assert((comm == MPI_COMM_NULL) == (world_rank < 2));
  if (comm != MPI_COMM_NULL) {
    assert(compare_with_world(comm) == MPI_UNEQUAL);
    check_and_free(&comm, world_rank / 2 - 1, 2);
  }

  char names[6][MPI_MAX_PROCESSOR_NAME] = {""};
  int length, expected_rank = 0, expected_size = 0;
  MPI_Get_processor_name(names[world_rank], &length);
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_CHAR, names, sizeof *names, MPI_CHAR, MPI_COMM_WORLD);
  for (int rank = 1; rank < 6; rank++) {
    expected_size += strcmp(names[rank], names[world_rank]) == 0;
    expected_rank += strcmp(names[rank], names[world_rank]) == 0 && rank > world_rank;
  }
  MPI_Comm_split_type(MPI_COMM_WORLD, world_rank == 0 ? MPI_UNDEFINED : MPI_COMM_TYPE_SHARED, -world_rank,
                      MPI_INFO_NULL, &comm);
  assert((comm == MPI_COMM_NULL) == (world_rank == 0));
  if (comm != MPI_COMM_NULL)
    check_and_free(&comm, expected_rank, expected_size);
}

static void check_creation_from_groups(void)
{
  static const int members[2][2] = {{4, 0}, {1, 3}}, expected_ranks[] = {1, 0, -1, 1, 0, -1};
  MPI_Group world, group;
  MPI_Comm comm;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_incl(world, world_rank == 5 ? 0 : 2, members[world_rank % 2], &group);
  MPI_Comm_create(MPI_COMM_WORLD, group, &comm);
  assert((comm == MPI_COMM_NULL) == (expected_ranks[world_rank] < 0));
  if (comm != MPI_COMM_NULL) {
    check_and_free(&comm, expected_ranks[world_rank], 2);
    MPI_Comm_create_group(MPI_COMM_WORLD, group, 3, &comm);
    check_and_free(&comm, expected_ranks[world_rank], 2);
  }
  MPI_Group_free(&group);
  MPI_Group_free(&world);
}

struct callback_state {
  MPI_Comm last_comm;
  int result;
};

static int copy_attribute(MPI_Comm comm, int keyval, void* state, void* value, void* copy, int* flag)
{
  ((struct callback_state*)state)->last_comm = comm;
  *(void**)copy = value;
  *flag = 1;
  return ((struct callback_state*)state)->result;
}

static int delete_attribute(MPI_Comm comm, int keyval, void* value, void* state)
{
  ((struct callback_state*)state)->last_comm = comm;
  return ((struct callback_state*)state)->result;
}

static void check_duplicates(void)
{
  struct callback_state state = {MPI_COMM_NULL, MPI_SUCCESS};
  int keyval, flag, values[2], *value;
  MPI_Comm first, second, failed;
  MPI_Request requests[2];
  MPI_Comm_create_keyval(copy_attribute, delete_attribute, &keyval, &state);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_attr(MPI_COMM_WORLD, keyval, &values[0]);
  MPI_Comm_idup(MPI_COMM_WORLD, &first, &requests[0]);
  assert(state.last_comm == MPI_COMM_WORLD);
  MPI_Comm_set_attr(MPI_COMM_WORLD, keyval, &values[1]);
  MPI_Comm_idup(MPI_COMM_WORLD, &second, &requests[1]);
  MPI_Wait(&requests[1 - world_rank % 2], MPI_STATUS_IGNORE);
  MPI_Wait(&requests[world_rank % 2], MPI_STATUS_IGNORE);
  MPI_Comm_get_attr(first, keyval, &value, &flag);
  assert(flag && value == &values[0] && compare_with_world(first) == MPI_CONGRUENT);
  MPI_Comm_get_attr(second, keyval, &value, &flag);
  assert(flag && value == &values[1]);

  /* `first` has inherited MPI_ERRORS_RETURN. */
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
  state.result = MPI_ERR_OTHER;
  int error_code = MPI_Comm_dup(first, &failed);
  assert(error_code != MPI_SUCCESS && failed == MPI_COMM_NULL && state.last_comm == first);
  error_code = MPI_Comm_free(&second);
  assert(error_code != MPI_SUCCESS && state.last_comm == second);
  state.result = MPI_SUCCESS;
  check_and_free(&first, world_rank, 6);
  check_and_free(&second, world_rank, 6);
  MPI_Comm_delete_attr(MPI_COMM_WORLD, keyval);
  MPI_Comm_free_keyval(&keyval);
}

static int has_hint(MPI_Comm comm, const char* key)
{
  MPI_Info info;
  int length, flag;
  MPI_Comm_get_info(comm, &info);
  MPI_Info_get_valuelen(info, key, &length, &flag);
  MPI_Info_free(&info);
  return flag;
}

static void check_hints(void)
{
  MPI_Info info;
  MPI_Comm first, second, third;
  MPI_Info_create(&info);
  MPI_Info_set(info, "first", "true");
  MPI_Comm_dup_with_info(MPI_COMM_WORLD, info, &first);
  MPI_Info_delete(info, "first");
  MPI_Info_set(info, "second", "true");
  MPI_Comm_dup(first, &second);
  MPI_Comm_set_info(second, info);
  MPI_Comm_dup_with_info(first, info, &third);
  MPI_Info_free(&info);
  assert(has_hint(first, "first") && !has_hint(first, "second"));
  assert(has_hint(second, "first") && has_hint(second, "second"));
  assert(!has_hint(third, "first") && has_hint(third, "second"));
  MPI_Comm_free(&first);
  MPI_Comm_free(&second);
  MPI_Comm_disconnect(&third);
}

static void check_free_with_pending_transfers(void)
{
  MPI_Comm comm;
  MPI_Request requests[2];
  MPI_Status statuses[2];
  int received;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -world_rank, &comm);
  MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, 0, comm, &requests[0]);
  MPI_Issend(&world_rank, 1, MPI_INT, world_rank, 0, comm, &requests[1]);
  MPI_Comm_free(&comm);
  MPI_Waitall(2, requests, statuses);
  assert(received == 5 - world_rank && statuses[0].MPI_SOURCE == world_rank);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
  MPI_Comm parent = MPI_COMM_WORLD;
  MPI_Comm_get_parent(&parent);
  assert(parent == MPI_COMM_NULL);
  check_splits();
  check_creation_from_groups();
  check_duplicates();
  check_hints();
  check_free_with_pending_transfers();
  MPI_Finalize();
  return 0;
}
