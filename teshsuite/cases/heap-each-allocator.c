/* Each allocator leaks once. What is freed, also by a library or by a destructor, is no leak. */
/* RANKS 4 */
/* OPTIONS --cfg=smpi/display-allocs:yes */
/* SKIP mmap shared-globals */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void* until_unloaded;

__attribute__((destructor)) static void free_at_unload(void)
{
  free(until_unloaded);
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);

  void* volatile kept = malloc(8); /* EXPECT heap 4 0-3 */
  kept = calloc(2, 8);             /* EXPECT heap 4 0-3 */
  kept = malloc(8);
  kept = realloc(kept, 4096);      /* EXPECT heap 4 0-3 */
  kept = strdup(argv[0]);          /* EXPECT heap 4 0-3 */
  kept = SMPI_SHARED_MALLOC(4096); /* EXPECT heap 4 0-3 */
  SMPI_SHARED_FREE(SMPI_SHARED_MALLOC(4096));

  size_t size = 1;
  char* line = malloc(size);
  char text[] = "a line that outgrows the block that it is read into\n";
  FILE* stream = fmemopen(text, sizeof text, "r");
  ssize_t length = getline(&line, &size, stream);
  fclose(stream);
  free(line);
  until_unloaded = malloc(8);

  MPI_Finalize();
  return length < 0;
}
