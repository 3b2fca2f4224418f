/* The reachability scan: a list of COUNT blocks of BYTES bytes, all written, whose last block holds a leaked handle.
 * Usage: scan COUNT BYTES */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

struct block {
  struct block* next;
  MPI_Info info;
  char data[];
};

static struct block* list;

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  long block_count = strtol(argv[1], NULL, 10);
  size_t byte_count = strtoul(argv[2], NULL, 10);
  for (long i = 0; i < block_count; i++) {
    struct block* block = memset(malloc(byte_count), 1, byte_count);
    block->next = list;
    list = block;
    if (i == 0)
      MPI_Info_create(&block->info);
  }
  MPI_Finalize();
  return list == NULL;
}
