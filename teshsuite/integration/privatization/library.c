/* Stores a communicator as `storage` selects: directly, as a copy, or on the heap. It also leaks an info object. */
#include <mpi.h>
#include <stdlib.h>

static MPI_Comm kept = MPI_COMM_NULL;
static struct context {
  int level;
  MPI_Comm comm;
}* context;

void library_start(int storage)
{
  MPI_Comm created;
  MPI_Info info;
  MPI_Info_create(&info);
  if (storage == 'd')
    MPI_Comm_dup(MPI_COMM_WORLD, &kept);
  if (storage == 'c') {
    MPI_Comm_dup(MPI_COMM_WORLD, &created);
    kept = created;
  }
  if (storage == 'h') {
    context = malloc(sizeof *context);
    MPI_Comm_dup(MPI_COMM_WORLD, &context->comm);
  }
}

void library_stop(void)
{
  MPI_Comm copy = kept;
  if (copy != MPI_COMM_NULL)
    MPI_Comm_free(&copy);
  kept = MPI_COMM_NULL;
  if (context != NULL)
    MPI_Comm_free(&context->comm);
  free(context);
  context = NULL;
}
