/* Intercommunicators between the world ranks 4, 1 and 6, 5, 3, 2, 0 are created, duplicated, divided and merged. */
/* RANKS 7 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <assert.h>
#include <mpi.h>

struct members {
  int size;
  int world_ranks[7];
};

static int world_rank, side;

static void check_group(MPI_Group group, struct members expected)
{
  MPI_Group world, expected_group;
  int result;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_incl(world, expected.size, expected.world_ranks, &expected_group);
  MPI_Group_compare(group, expected_group, &result);
  assert(result == MPI_IDENT);
  MPI_Group_free(&expected_group);
  MPI_Group_free(&world);
  MPI_Group_free(&group);
}

/* Checks the groups of `comm`, which are indexed by `side`, and exchanges a message with each remote rank. */
static void check_and_free(MPI_Comm* comm, const struct members groups[2])
{
  const struct members *local = &groups[side], *remote = &groups[!side];
  int is_inter, rank, size, remote_size;
  MPI_Group group;
  MPI_Comm_test_inter(*comm, &is_inter);
  MPI_Comm_rank(*comm, &rank);
  MPI_Comm_size(*comm, &size);
  MPI_Comm_remote_size(*comm, &remote_size);
  assert(is_inter && local->world_ranks[rank] == world_rank && size == local->size && remote_size == remote->size);
  MPI_Comm_group(*comm, &group);
  check_group(group, *local);
  MPI_Comm_remote_group(*comm, &group);
  check_group(group, *remote);

  MPI_Request sends[7];
  for (int peer = 0; peer < remote_size; peer++)
    MPI_Isend(&world_rank, 1, MPI_INT, peer, 0, *comm, &sends[peer]);
  for (int i = 0; i < remote_size; i++) {
    int sender;
    MPI_Status status;
    MPI_Recv(&sender, 1, MPI_INT, MPI_ANY_SOURCE, 0, *comm, &status);
    assert(sender == remote->world_ranks[status.MPI_SOURCE]);
  }
  MPI_Waitall(remote_size, sends, MPI_STATUSES_IGNORE);
  MPI_Comm_free(comm);
}

static void check_merge(MPI_Comm comm, int high, struct members expected)
{
  MPI_Comm merged;
  MPI_Group group;
  int is_inter;
  MPI_Intercomm_merge(comm, high, &merged);
  MPI_Comm_test_inter(merged, &is_inter);
  assert(!is_inter);
  MPI_Comm_group(merged, &group);
  check_group(group, expected);
  MPI_Comm_free(&merged);
}

static int compare_communicators(MPI_Comm first, MPI_Comm second)
{
  int result;
  MPI_Comm_compare(first, second, &result);
  return result;
}

int main(int argc, char** argv)
{
  static const struct members groups[2] = {{2, {4, 1}}, {5, {6, 5, 3, 2, 0}}};
  MPI_Comm local, inter, comm;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
  side = world_rank % 3 != 1;
  MPI_Comm_split(MPI_COMM_WORLD, side, -world_rank, &local);

  /* The leaders are the world ranks 1 and 3. The other ranks' peer arguments are ignored. */
  if (world_rank == 1 || world_rank == 3)
    MPI_Intercomm_create(local, 1 + side, MPI_COMM_WORLD, 4 - world_rank, 9, &inter);
  else
    MPI_Intercomm_create(local, 1 + side, MPI_COMM_NULL, -1, 9, &inter);
  assert(compare_communicators(inter, local) == MPI_UNEQUAL);

  MPI_Comm_dup(inter, &comm);
  assert(compare_communicators(inter, comm) == MPI_CONGRUENT);
  check_and_free(&comm, groups);
  MPI_Request request;
  MPI_Comm_idup(inter, &comm, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  check_and_free(&comm, groups);
  MPI_Intercomm_create(local, 0, inter, 0, 9, &comm);
  check_and_free(&comm, groups);

  MPI_Comm_split(inter, 0, side ? world_rank : 0, &comm);
  assert(compare_communicators(inter, comm) == MPI_SIMILAR);
  check_and_free(&comm, (struct members[]){groups[0], {5, {0, 2, 3, 5, 6}}});

  /* The color 1 exists only in one group. */
  static const int colors[] = {0, 0, 1, 1, MPI_UNDEFINED, 0, MPI_UNDEFINED};
  MPI_Comm_split(inter, colors[world_rank], 0, &comm);
  assert((comm != MPI_COMM_NULL) == (colors[world_rank] == 0));
  if (comm != MPI_COMM_NULL)
    check_and_free(&comm, (struct members[]){{1, {1}}, {2, {5, 0}}});

  MPI_Group group, subgroup;
  MPI_Comm_group(inter, &group);
  MPI_Group_incl(group, 2, (int[]){side ? 3 : 1, 0}, &subgroup);
  MPI_Comm_create(inter, subgroup, &comm);
  assert((comm != MPI_COMM_NULL) == (!side || world_rank == 2 || world_rank == 6));
  if (comm != MPI_COMM_NULL)
    check_and_free(&comm, (struct members[]){{2, {1, 4}}, {2, {2, 6}}});
  MPI_Comm_create(inter, side ? group : MPI_GROUP_EMPTY, &comm);
  assert(comm == MPI_COMM_NULL);
  MPI_Group_free(&subgroup);
  MPI_Group_free(&group);

  check_merge(inter, side, (struct members){7, {4, 1, 6, 5, 3, 2, 0}});
  check_merge(inter, side ? 0 : -1, (struct members){7, {6, 5, 3, 2, 0, 4, 1}});
  MPI_Comm_free(&local);
  check_and_free(&inter, groups);
  MPI_Finalize();
  return 0;
}
