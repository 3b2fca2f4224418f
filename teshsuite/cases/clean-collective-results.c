/* Each collective that moves data delivers the right elements, and changes no other: blocking or not, in place or not,
 * on intracommunicators and intercommunicators, with different datatypes on the two sides and on different ranks, and
 * with wild values in the arguments that the standard ignores. An argument limits the calls to one name. */
/* RANKS 5 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                                               \
  ((condition) ? 0                                                                                                     \
               : (fprintf(stderr, "line %d, %s, length %d, layouts %d: %s\n", __LINE__, names[test.call], test.length, \
                          test.layouts, #condition),                                                                   \
                  MPI_Abort(MPI_COMM_WORLD, 1)))
#define RUN(blocking, nonblocking, ...)                                                                                \
  (test.is_blocking ? blocking(__VA_ARGS__, test.comm) : nonblocking(__VA_ARGS__, test.comm, &request))

enum call { BCAST, GATHER, GATHERV, SCATTER, SCATTERV, ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV, ALLTOALLW };
static const char* const names[] = {"bcast",     "gather",     "gatherv",  "scatter",   "scatterv",
                                    "allgather", "allgatherv", "alltoall", "alltoallv", "alltoallw"};
enum { MAX_RANKS = 32, UNTOUCHED = -1, LAYOUT_COUNT = 4 };

/* An element has `length` ints, which are `stride` ints apart and begin `offset` ints after its origin. */
static struct layout {
  int length, stride, offset;
  MPI_Datatype type;
} layouts[LAYOUT_COUNT] = {{1, 1, 0}, {2, 1, 0}, {3, 2, 0}, {6, 1, 1}};

static struct {
  enum call call;
  MPI_Comm comm;
  int rank, peer_count, is_inter, is_blocking, is_in_place;
  int has_root, root; /* whether the rank's group has the root, and its rank there */
  int length;         /* a multiple of each layout's */
  int layouts;
} test;

struct side {
  int* data;
  int* expected;
  size_t int_count;
  const struct layout* layout;
  int count, counts[MAX_RANKS], displacements[MAX_RANKS], byte_displacements[MAX_RANKS];
  MPI_Datatype type, types[MAX_RANKS];
};

static int has_counts(void)
{
  return test.call == GATHERV || test.call == SCATTERV || test.call == ALLGATHERV || test.call >= ALLTOALLV;
}

static int get_length(int sender, int receiver)
{
  int variant = test.call == ALLGATHERV ? sender : sender + receiver;
  return has_counts() ? test.length * (variant % 3) : test.length;
}

static int get_value(int sender, int receiver, int index)
{
  int is_replicated = test.call == BCAST || test.call == ALLGATHER || test.call == ALLGATHERV;
  return (index * MAX_RANKS + sender) * MAX_RANKS + (is_replicated ? 0 : receiver);
}

/* The block `i` is for the peer `first_peer` + `i`. Blocks with displacements are in reverse order, with gaps. */
static struct side create_side(int layout, int first_peer, int block_count, int is_send)
{
  struct side side = {.layout = &layouts[layout % LAYOUT_COUNT]};
  int extent = side.layout->length * side.layout->stride;
  int element_count = 0;
  side.type = side.layout->type;
  for (int step = 0; step < block_count; step++) {
    int i = has_counts() ? block_count - 1 - step : step;
    int length = is_send ? get_length(test.rank, first_peer + i) : get_length(first_peer + i, test.rank);
    side.count = side.counts[i] = length / side.layout->length;
    side.displacements[i] = element_count;
    side.byte_displacements[i] = element_count * extent * (int)sizeof(int);
    side.types[i] = length == 0 ? MPI_DATATYPE_NULL : side.type;
    element_count += side.count + has_counts();
  }
  side.int_count = (size_t)element_count * extent + 2;
  side.data = memset(malloc(side.int_count * sizeof(int)), UNTOUCHED, side.int_count * sizeof(int));
  side.expected = memset(malloc(side.int_count * sizeof(int)), UNTOUCHED, side.int_count * sizeof(int));
  return side;
}

static struct side create_ignored_side(void)
{
  return (struct side){.data = (int*)8, .count = -5, .type = (MPI_Datatype)24};
}

static void fill_block(const struct side* side, int* data, int block, int sender, int receiver)
{
  const struct layout* layout = side->layout;
  int first = side->displacements[block] * layout->length;
  for (int i = 0; i < side->counts[block] * layout->length; i++)
    data[(first + i) * layout->stride + layout->offset] = get_value(sender, receiver, i);
}

static void check_and_free_side(struct side* side)
{
  if (side->layout == NULL)
    return;
  CHECK(memcmp(side->data, side->expected, side->int_count * sizeof(int)) == 0);
  free(side->data);
  free(side->expected);
}

static void call_collective(const struct side* s, const struct side* r, const void* sendbuf, void* recvbuf, int root)
{
  const int* send_counts = s->layout != NULL ? s->counts : NULL;
  const int* receive_counts = r->layout != NULL ? r->counts : NULL;
  const struct side* only = s->layout != NULL ? s : r;
  MPI_Request request = MPI_REQUEST_NULL;
  if (test.call == BCAST && root == MPI_PROC_NULL)
    RUN(MPI_Bcast, MPI_Ibcast, NULL, 0, MPI_INT, root);
  else if (test.call == BCAST)
    RUN(MPI_Bcast, MPI_Ibcast, only->data, only->count, only->type, root);
  else if (test.call == GATHER)
    RUN(MPI_Gather, MPI_Igather, sendbuf, s->count, s->type, recvbuf, r->count, r->type, root);
  else if (test.call == GATHERV)
    RUN(MPI_Gatherv, MPI_Igatherv, sendbuf, s->count, s->type, recvbuf, receive_counts, r->displacements, r->type,
        root);
  else if (test.call == SCATTER)
    RUN(MPI_Scatter, MPI_Iscatter, sendbuf, s->count, s->type, recvbuf, r->count, r->type, root);
  else if (test.call == SCATTERV)
    RUN(MPI_Scatterv, MPI_Iscatterv, sendbuf, send_counts, s->displacements, s->type, recvbuf, r->count, r->type, root);
  else if (test.call == ALLGATHER)
    RUN(MPI_Allgather, MPI_Iallgather, sendbuf, s->count, s->type, recvbuf, r->count, r->type);
  else if (test.call == ALLGATHERV)
    RUN(MPI_Allgatherv, MPI_Iallgatherv, sendbuf, s->count, s->type, recvbuf, r->counts, r->displacements, r->type);
  else if (test.call == ALLTOALL)
    RUN(MPI_Alltoall, MPI_Ialltoall, sendbuf, s->count, s->type, recvbuf, r->count, r->type);
  else if (test.call == ALLTOALLV)
    RUN(MPI_Alltoallv, MPI_Ialltoallv, sendbuf, send_counts, s->displacements, s->type, recvbuf, r->counts,
        r->displacements, r->type);
  else
    RUN(MPI_Alltoallw, MPI_Ialltoallw, sendbuf, send_counts, s->byte_displacements, s->types, recvbuf, r->counts,
        r->byte_displacements, r->types);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void run_test(void)
{
  int is_rooted = test.call <= SCATTERV;
  int is_gather = test.call == GATHER || test.call == GATHERV;
  int is_root = is_rooted && test.has_root && test.rank == test.root;
  int is_leaf = is_rooted && !(test.is_inter && test.has_root) && !(test.call == BCAST && is_root);
  int is_in_place = test.is_in_place && test.call != BCAST && (is_root || !is_rooted);
  int sends_to_all = test.call >= ALLTOALL || (is_root && !is_gather && test.call != BCAST);
  int sends_one = !sends_to_all && (!is_rooted || (is_gather ? is_leaf : is_root));
  int receives_from_all = !is_rooted || (is_root && is_gather);
  int receives_one = is_leaf && !is_gather;
  int is_send_in_place = is_in_place && receives_from_all;
  int is_receive_in_place = is_in_place && !receives_from_all;
  /* From LAYOUT_COUNT on, the layouts differ between sides and between ranks. */
  int send_layout = test.layouts < LAYOUT_COUNT ? test.layouts : test.layouts + test.rank;
  int receive_layout = send_layout + (test.layouts >= LAYOUT_COUNT);
  struct side send = create_ignored_side();
  struct side receive = create_ignored_side();
  if ((sends_to_all || sends_one) && !is_send_in_place) {
    int first_peer = sends_to_all ? 0 : test.root;
    send = create_side(send_layout, first_peer, sends_to_all ? test.peer_count : 1, 1);
    for (int i = 0; i < (sends_to_all ? test.peer_count : 1); i++)
      fill_block(&send, send.data, i, test.rank, first_peer + i);
    memcpy(send.expected, send.data, send.int_count * sizeof(int));
  }
  if ((receives_from_all || receives_one) && !is_receive_in_place) {
    int first_peer = receives_from_all ? 0 : test.root;
    receive = create_side(receive_layout, first_peer, receives_from_all ? test.peer_count : 1, 0);
    for (int i = 0; i < (receives_from_all ? test.peer_count : 1); i++) {
      fill_block(&receive, receive.expected, i, first_peer + i, test.rank);
      if (is_send_in_place && (i == test.rank || sends_to_all))
        fill_block(&receive, receive.data, i, test.rank, i);
    }
  }
  int local_root = is_root ? MPI_ROOT : MPI_PROC_NULL;
  int root = !test.is_inter || !test.has_root ? test.root : local_root;
  void* send_data = test.length == 0 ? NULL : send.data;
  void* receive_data = test.length == 0 ? NULL : receive.data;
  call_collective(&send, &receive, is_send_in_place ? MPI_IN_PLACE : send_data,
                  is_receive_in_place ? MPI_IN_PLACE : receive_data, root);
  check_and_free_side(&send);
  check_and_free_side(&receive);
}

static void run_variants(void)
{
  static const struct {
    int length, layouts;
  } variants[] = {{0, 0}, {6, 0}, {6, 2}, {6, 3}, {6, 4}, {12, 5}, {6 * 701, 0}, {6 * 701, 6}};
  for (size_t i = 0; i < sizeof variants / sizeof *variants; i++) {
    test.length = variants[i].length;
    test.layouts = variants[i].layouts;
    for (test.is_in_place = 0; test.is_in_place <= !test.is_inter; test.is_in_place++)
      run_test();
  }
}

static void run_calls(MPI_Comm comm, int has_root, int root, const char* only_name)
{
  test.comm = comm;
  test.has_root = has_root;
  test.root = root;
  MPI_Comm_rank(comm, &test.rank);
  MPI_Comm_test_inter(comm, &test.is_inter);
  (test.is_inter ? MPI_Comm_remote_size : MPI_Comm_size)(comm, &test.peer_count);
  for (test.call = BCAST; test.call <= ALLTOALLW; test.call++) {
    for (test.is_blocking = only_name != NULL; test.is_blocking <= 1; test.is_blocking++) {
      if (only_name == NULL || strcmp(only_name, names[test.call]) == 0)
        run_variants();
    }
  }
}

static void create_layouts(void)
{
  MPI_Datatype vector;
  layouts[0].type = MPI_INT;
  layouts[1].type = MPI_2INT;
  MPI_Type_vector(3, 1, 2, MPI_INT, &vector);
  MPI_Type_create_resized(vector, 0, 6 * sizeof(int), &layouts[2].type);
  MPI_Type_free(&vector);
  MPI_Type_create_indexed_block(1, 6, (int[]){1}, MPI_INT, &layouts[3].type);
  MPI_Type_commit(&layouts[2].type);
  MPI_Type_commit(&layouts[3].type);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank, size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  create_layouts();
  run_calls(MPI_COMM_WORLD, 1, size - 2, argv[1]);
  if (argc == 1) {
    MPI_Comm half, bridge;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - rank % 2, 0, &bridge);
    run_calls(MPI_COMM_SELF, 1, 0, NULL);
    run_calls(bridge, rank % 2 == 0, 0, NULL);
    run_calls(bridge, rank % 2 == 1, 1, NULL);
    MPI_Comm_free(&bridge);
    MPI_Comm_free(&half);
  }
  MPI_Type_free(&layouts[2].type);
  MPI_Type_free(&layouts[3].type);
  MPI_Finalize();
}
