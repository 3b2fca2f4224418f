/* At a call of exit, the live frames and the C library's own data are roots. The child of a lost block is lost
 * indirectly, and a stale pointer in the unwritten part of a new block keeps nothing reachable. */
/* RANKS 2 */
/* OPTIONS --cfg=smpi/leaks/heap:yes */
/* SKIP shared-globals */
#include <mpi.h>
#include <stdlib.h>

void* volatile unwritten;
void* volatile empty;

__attribute__((noinline)) static void lose_blocks(void)
{
  void* volatile* volatile parent = malloc(64); /* EXPECT heap 2 0-1 LOST */
  parent[3] = malloc(16);                       /* EXPECT heap 2 0-1 INDIRECT */
  void* volatile* freed = malloc(200);
  freed[10] = (void*)parent;
  free((void*)freed);
  unwritten = malloc(200);
  /* NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): an empty block is the case */
  empty = malloc(0);
}

__attribute__((noinline)) static void overwrite_stack(void)
{
  volatile char bytes[8192];
  for (unsigned i = 0; i < sizeof bytes; i++)
    bytes[i] = 0;
}

int main(void)
{
  MPI_Init(NULL, NULL);
  void* volatile held = malloc(32);
  lose_blocks();
  overwrite_stack();
  MPI_Finalize();
  exit(held == NULL);
}
