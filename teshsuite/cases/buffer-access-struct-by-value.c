/* Pending buffers are passed by value and assigned the results of calls, in each class of the calling convention. */
/* RANKS 1 */
/* WATCHED */
#include <mpi.h>
#include <stdlib.h>

struct bytes {
  char values[3];
};
struct integers {
  int values[2];
};
struct pair {
  double values[2];
};
struct extended {
  long double values[1];
};
struct triple {
  double values[3];
};
struct large {
  long values[100];
};

static MPI_Request request;

static void post_receive(void* buffer, int size)
{
  MPI_Irecv(buffer, size, MPI_BYTE, 0, 0, MPI_COMM_SELF, &request);
}

static void complete_receive(int size)
{
  static const struct large zeros;
  MPI_Send(&zeros, size, MPI_BYTE, 0, 0, MPI_COMM_SELF);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* The scalars around the struct show whether a check has overwritten a register. */
#define DEFINE_FUNCTIONS(type)                                                                                         \
  __attribute__((noipa)) static void consume_##type(int integer, double real, struct type value, int first)            \
  {                                                                                                                    \
    if (integer != 1 || real != 2 || value.values[0] != first)                                                         \
      abort();                                                                                                         \
  }                                                                                                                    \
  __attribute__((noipa)) static struct type make_##type(int first)                                                     \
  {                                                                                                                    \
    return (struct type){{first}};                                                                                     \
  }
DEFINE_FUNCTIONS(bytes)
DEFINE_FUNCTIONS(integers)
DEFINE_FUNCTIONS(pair)
DEFINE_FUNCTIONS(extended)
DEFINE_FUNCTIONS(triple)
DEFINE_FUNCTIONS(large)

#define WHILE_PENDING(object, statement)                                                                               \
  post_receive(&(object), sizeof(object));                                                                             \
  statement;                                                                                                           \
  complete_receive(sizeof(object))

struct neighbours {
  _Alignas(8) struct bytes idle;
  struct bytes pending;
};

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  static struct integers integers = {{3}};
  static struct large large = {{4}};
  struct pair pairs[2] = {{{5}}, {{6}}};
  struct extended extended = {{7}};
  struct neighbours neighbours = {{{8}}, {{9}}};
  struct triple* triple = malloc(sizeof *triple);
  *triple = make_triple(10);

  WHILE_PENDING(neighbours.pending, consume_bytes(1, 2, neighbours.idle, 8));
  WHILE_PENDING(neighbours.pending, neighbours.idle = make_bytes(1));
  WHILE_PENDING(pairs[0], consume_pair(1, 2, pairs[argc], 6));

  WHILE_PENDING(neighbours.pending, consume_bytes(1, 2, neighbours.pending, 0)); /* EXPECT buffer-access 1 0 */
  WHILE_PENDING(integers, consume_integers(1, 2, integers, 3));                  /* EXPECT buffer-access 1 0 */
  WHILE_PENDING(pairs[1], consume_pair(1, 2, pairs[argc], 6));                   /* EXPECT buffer-access 1 0 */
  WHILE_PENDING(extended, consume_extended(1, 2, extended, 7));                  /* EXPECT buffer-access 1 0 */
  WHILE_PENDING(triple->values[2], consume_triple(1, 2, *triple, 10));           /* EXPECT buffer-access 1 0 */
  WHILE_PENDING(large.values[50], consume_large(1, 2, large, 4));                /* EXPECT buffer-access 1 0 */

  WHILE_PENDING(neighbours.pending, neighbours.pending = make_bytes(1)); /* EXPECT buffer-access 1 0 */
  WHILE_PENDING(integers.values[1], integers = make_integers(11));       /* EXPECT buffer-access 1 0 */
  WHILE_PENDING(pairs[1].values[1], pairs[argc] = make_pair(12));        /* EXPECT buffer-access 1 0 */
  WHILE_PENDING(extended, extended = make_extended(1));                  /* EXPECT buffer-access 1 0 */
  WHILE_PENDING(triple->values[2], *triple = make_triple(13));           /* EXPECT buffer-access 1 0 */
  WHILE_PENDING(large.values[50], large = make_large(14));               /* EXPECT buffer-access 1 0 */
  consume_integers(1, 2, integers, 11);
  consume_pair(1, 2, pairs[1], 12);
  consume_triple(1, 2, *triple, 13);
  consume_large(1, 2, large, 14);
  free(triple);
  MPI_Finalize();
  return 0;
}
