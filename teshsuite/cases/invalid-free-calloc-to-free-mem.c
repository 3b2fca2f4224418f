/* A record comes from calloc and its payload from MPI, yet the teardown passes both to MPI_Free_mem. */
/* RANKS 4 */
#include <mpi.h>
#include <stdlib.h>

struct slab {
  double* cells;
  int n;
};

static struct slab* slab_new(int n)
{
  struct slab* s = calloc(1, sizeof *s);
  s->n = n;
  MPI_Alloc_mem(n * (MPI_Aint)sizeof(double), MPI_INFO_NULL, &s->cells);
  for (int i = 0; i < n; i++)
    s->cells[i] = i;
  return s;
}

static void slab_delete(struct slab* s)
{
  MPI_Free_mem(s->cells);
  MPI_Free_mem(s); /* EXPECT invalid-free 4 0-3 */
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  struct slab* s = slab_new(100);
  MPI_Bcast(s->cells, s->n, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  slab_delete(s);
  MPI_Finalize();
  return 0;
}
