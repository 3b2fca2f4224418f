/* use_types OUTPUT_PREFIX FIRST_SEED END_SEED, on two ranks: uses the datatype of each seed in every kind of call, and
 * writes the results to OUTPUT_PREFIX.RANK. A checksum covers a whole buffer with its gaps. */
#include "describe_types.h"
#include "random_types.h"

#include <stdlib.h>
#include <string.h>

#ifdef MPICH_VERSION
#define IS_MPICH true
#else
#define IS_MPICH false
#endif

enum { RANK_COUNT = 2, MAX_COUNT = 3, MAX_BUFFER_BYTES = 1 << 16, MARGIN = 64 };

/* The memory for RANK_COUNT * `count` elements of a datatype. */
struct buffer {
  unsigned char* memory;
  unsigned char* address;
};

static struct {
  FILE* output;
  int rank;
  int seed;
  bool has_only_ints;
  MPI_Datatype type;
  int count;
  int packed_size; /* of `count` elements */
  MPI_Aint extent;
  MPI_Aint origin; /* the offset of a buffer's address in its memory */
  MPI_Aint buffer_size;
  struct buffer source;
  struct buffer destination;
  unsigned char* packed;
  unsigned char* window_memory;
  MPI_Win window;
} test;

static void fill_bytes(unsigned char* bytes, MPI_Aint length, int salt)
{
  for (MPI_Aint i = 0; i < length; i++)
    bytes[i] = (unsigned char)(((uint32_t)(i + 1000L * salt + test.seed) * 2654435761U) >> 24);
}

static void print_checksum(const char* label, const unsigned char* bytes, MPI_Aint length)
{
  uint32_t hash = 2166136261U;
  for (MPI_Aint i = 0; i < length; i++)
    hash = (hash ^ bytes[i]) * 16777619U;
  fprintf(test.output, "%d %s: %ld bytes, %08x\n", test.seed, label, (long)length, hash);
}

/* Also restores the destination. */
static void print_destination(const char* label)
{
  print_checksum(label, test.destination.memory, test.buffer_size);
  fill_bytes(test.destination.memory, test.buffer_size, 10 + test.rank);
}

static int pack_elements(const void* address, int count, unsigned char* packed)
{
  int position = 0;
  MPI_Pack(address, count, test.type, packed, MAX_BUFFER_BYTES, &position, MPI_COMM_WORLD);
  return position;
}

static void unpack_elements(const unsigned char* packed, void* address, int count)
{
  int position = 0;
  MPI_Unpack(packed, MAX_BUFFER_BYTES, &position, address, count, test.type, MPI_COMM_WORLD);
}

/* Returns false if the buffers would be too large. */
static bool measure_buffers(void)
{
  MPI_Aint lower_bound = 0;
  MPI_Aint true_lower_bound = 0;
  MPI_Aint true_extent = 0;
  MPI_Count size = 0;
  MPI_Type_get_extent(test.type, &lower_bound, &test.extent);
  MPI_Type_get_true_extent(test.type, &true_lower_bound, &true_extent);
  MPI_Type_size_x(test.type, &size);
  MPI_Aint span = (RANK_COUNT * test.count - 1) * test.extent;
  MPI_Aint start = true_lower_bound + (span < 0 ? span : 0);
  MPI_Aint end = true_lower_bound + true_extent + (span > 0 ? span : 0);
  test.origin = MARGIN + (start < 0 ? -start / MARGIN * MARGIN + MARGIN : 0);
  test.buffer_size = test.origin + (end > 0 ? end : 0) + MARGIN;
  test.packed_size = (int)(test.count * size);
  test.source.address = test.source.memory + test.origin;
  test.destination.address = test.destination.memory + test.origin;
  return test.buffer_size <= MAX_BUFFER_BYTES && size * RANK_COUNT * test.count <= MAX_BUFFER_BYTES;
}

/* A datatype whose entries overlap must not be written to. The offset of each packed byte is read in two halves. */
static bool has_overlap(void)
{
  static unsigned char halves[2][MAX_BUFFER_BYTES];
  static bool is_used[MAX_BUFFER_BYTES];
  for (int half = 0; half < 2; half++) {
    for (MPI_Aint i = 0; i < test.buffer_size; i++)
      test.source.memory[i] = (unsigned char)(i >> 8 * half);
    pack_elements(test.source.address, RANK_COUNT * test.count, halves[half]);
  }
  memset(is_used, 0, sizeof is_used);
  for (int i = 0; i < RANK_COUNT * test.packed_size; i++) {
    bool* is_byte_used = &is_used[halves[0][i] | halves[1][i] << 8];
    if (*is_byte_used)
      return true;
    *is_byte_used = true;
  }
  return false;
}

static void use_external32(bool is_writable)
{
  MPI_Aint size = 0;
  MPI_Aint position = 0;
  MPI_Pack_external_size("external32", test.count, test.type, &size);
  MPI_Pack_external("external32", test.source.address, test.count, test.type, test.packed, size, &position);
  print_checksum("external pack", test.packed, position);
  if (!is_writable)
    return;
  position = 0;
  MPI_Unpack_external("external32", test.packed, size, &position, test.destination.address, test.count, test.type);
  print_destination("external unpack");
}

static void print_prefix(struct prefix prefix, int count)
{
  fprintf(test.output, "%d prefix of %d bytes: count %d, elements %d\n", test.seed, prefix.byte_count,
          count == MPI_UNDEFINED ? -1 : count, prefix.basic_count);
  print_destination("prefix");
}

static void receive_prefix(struct prefix prefix)
{
  MPI_Status status;
  int count = 0;
  pack_elements(test.source.address, test.count, test.packed);
  MPI_Sendrecv(test.packed, prefix.byte_count, MPI_PACKED, 1 - test.rank, 0, test.destination.address, test.count,
               test.type, 1 - test.rank, 0, MPI_COMM_WORLD, &status);
  MPI_Get_count(&status, test.type, &count);
  MPI_Get_elements(&status, test.type, &prefix.basic_count);
  print_prefix(prefix, count);
}

/* Computes the result of receive_prefix with whole elements. */
static void emulate_prefix(struct prefix prefix)
{
  static unsigned char received[MAX_BUFFER_BYTES];
  pack_elements(test.source.address, test.count, test.packed);
  pack_elements(test.destination.address, test.count, received);
  MPI_Sendrecv(test.packed, prefix.byte_count, MPI_PACKED, 1 - test.rank, 0, received, prefix.byte_count, MPI_PACKED,
               1 - test.rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  unpack_elements(received, test.destination.address, test.count);
  int size = test.packed_size / test.count;
  print_prefix(prefix, prefix.byte_count % size == 0 ? prefix.byte_count / size : MPI_UNDEFINED);
}

static void use_point_to_point(void)
{
  MPI_Request requests[2];
  MPI_Status statuses[2];
  MPI_Irecv(test.destination.address, 2 * test.count, test.type, 1 - test.rank, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(test.source.address, test.count, test.type, 1 - test.rank, 0, MPI_COMM_WORLD, &requests[1]);
  MPI_Waitall(2, requests, statuses);
  print_destination("send");
  struct prefix prefix = find_prefix(test.type, draw_between(0, test.packed_size));
  /* For a part of an element with different basic types, MPICH reports a truncation or aborts. */
  if (IS_MPICH && !test.has_only_ints)
    emulate_prefix(prefix);
  else
    receive_prefix(prefix);
}

static void use_collectives(void)
{
  MPI_Bcast(test.destination.address, test.count, test.type, 1, MPI_COMM_WORLD);
  print_destination("broadcast");
  MPI_Alltoall(test.source.address, test.count, test.type, test.destination.address, test.count, test.type,
               MPI_COMM_WORLD);
  print_destination("alltoall");
  const int counts[RANK_COUNT] = {test.count, test.count - 1};
  const int displacements[RANK_COUNT] = {test.count, 0};
  MPI_Request request;
  MPI_Iallgatherv(test.source.address, counts[test.rank], test.type, test.destination.address, counts, displacements,
                  test.type, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  print_destination("allgatherv");
}

/* Associative but not commutative: the low half of each byte is a sum, and the high half is the left operand's. */
static void combine_bytes(void* in, void* inout, int* count, [[maybe_unused]] MPI_Datatype* type)
{
  static unsigned char left[MAX_BUFFER_BYTES];
  static unsigned char right[MAX_BUFFER_BYTES];
  int size = pack_elements(in, *count, left);
  pack_elements(inout, *count, right);
  for (int i = 0; i < size; i++)
    right[i] = (left[i] & 0xf0) | ((left[i] + right[i]) & 0x0f);
  unpack_elements(right, inout, *count);
}

static void use_reductions(void)
{
  MPI_Op op;
  MPI_Op_create(combine_bytes, false, &op);
  MPI_Allreduce(test.source.address, test.destination.address, test.count, test.type, op, MPI_COMM_WORLD);
  print_destination("allreduce");
  MPI_Scan(test.source.address, test.destination.address, test.count, test.type, op, MPI_COMM_WORLD);
  print_destination("scan");
  MPI_Op_free(&op);
}

static void use_one_sided(void)
{
  int peer = 1 - test.rank;
  fill_bytes(test.window_memory, test.buffer_size, 20 + test.rank);
  MPI_Win_fence(0, test.window);
  MPI_Get(test.destination.address, test.count, test.type, peer, test.origin, test.count, test.type, test.window);
  MPI_Win_fence(0, test.window);
  print_destination("get");
  if (test.has_only_ints)
    MPI_Accumulate(test.source.address, test.count, test.type, peer, test.origin, test.count, test.type, MPI_BXOR,
                   test.window);
  else
    MPI_Put(test.source.address, test.count, test.type, peer, test.origin, test.count, test.type, test.window);
  MPI_Win_fence(0, test.window);
  print_checksum(test.has_only_ints ? "accumulate" : "put", test.window_memory, test.buffer_size);
}

static void use_type(struct random_type type)
{
  bool is_writable = !has_overlap();
  fill_bytes(test.source.memory, test.buffer_size, test.rank);
  fill_bytes(test.destination.memory, test.buffer_size, 10 + test.rank);
  print_checksum("pack", test.packed, pack_elements(test.source.address, test.count, test.packed));
  if (is_writable) {
    unpack_elements(test.packed, test.destination.address, test.count);
    print_destination("unpack");
    use_point_to_point();
    use_collectives();
    if (test.extent >= 0) /* otherwise MPICH overruns its temporary buffers */
      use_reductions();
    use_one_sided();
  }
  if (type.has_external32)
    use_external32(is_writable);
}

static void test_seed(void)
{
  test.has_only_ints = test.seed % 4 == 0;
  seed_generator((uint64_t)test.seed, test.has_only_ints);
  struct random_type type = create_random_type(draw_between(1, 4));
  test.type = type.handle;
  test.count = draw_between(1, MAX_COUNT);
  MPI_Type_commit(&test.type);
  fprintf(test.output, "%d type: %d of ", test.seed, test.count);
  print_constructors(test.output, test.type);
  fputs("\n", test.output);
  bool is_small = measure_buffers();
  /* MPICH gives an empty datatype arbitrary bounds, and divides by its size. */
  if (test.packed_size != 0) {
    fprintf(test.output, "%d bounds: ", test.seed);
    print_bounds(test.output, test.type);
    if (is_small)
      use_type(type);
  }
  free_random_type(&type);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &test.rank);
  char path[FILENAME_MAX];
  snprintf(path, sizeof path, "%s.%d", argv[1], test.rank);
  test.output = fopen(path, "w");
  setvbuf(test.output, nullptr, _IOLBF, 0);
  unsigned char** allocations[] = {&test.source.memory, &test.destination.memory, &test.packed, &test.window_memory};
  for (size_t i = 0; i < sizeof allocations / sizeof *allocations; i++)
    *allocations[i] = malloc(MAX_BUFFER_BYTES);
  MPI_Win_create(test.window_memory, MAX_BUFFER_BYTES, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &test.window);
  for (test.seed = atoi(argv[2]); test.seed < atoi(argv[3]); test.seed++)
    test_seed();
  MPI_Win_free(&test.window);
  for (size_t i = 0; i < sizeof allocations / sizeof *allocations; i++)
    free(*allocations[i]);
  fclose(test.output);
  MPI_Finalize();
}
