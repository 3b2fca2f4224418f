/* Each rank holds a part of a table, and looks a key up in its neighbour's part. */
#include <mpi.h>
#include <stdio.h>

enum { SLOTS = 4 };

static int find(int key, int owner, MPI_Win table)
{
  int slots[SLOTS];
  MPI_Win_lock(MPI_LOCK_SHARED, owner, 0, table);
  MPI_Get(slots, SLOTS, MPI_INT, owner, 0, SLOTS, MPI_INT, table);
  MPI_Win_flush(owner, table);
  for (int slot = 0; slot < SLOTS; slot++) {
    if (slots[slot] == key)
      return slot;
  }
  MPI_Win_unlock(owner, table);
  return -1;
}

int main(int argc, char** argv)
{
  int rank = 0;
  int size = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int keys[SLOTS];
  for (int slot = 0; slot < SLOTS; slot++)
    keys[slot] = rank * SLOTS + slot;
  MPI_Win table;
  MPI_Win_create(keys, sizeof keys, sizeof *keys, MPI_INFO_NULL, MPI_COMM_WORLD, &table);

  int slot = find(6, (rank + 1) % size, table);
  if (slot >= 0)
    printf("rank %d found the key in slot %d\n", rank, slot);
  MPI_Win_free(&table);
  MPI_Finalize();
  return 0;
}
