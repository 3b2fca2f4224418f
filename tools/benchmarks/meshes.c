/* Halo exchanges on an unstructured mesh: ORDER CELLS NEIGHBOURS FIELDS STEPS. Each neighbour has a list of CELLS cells
 * to send and one to receive. ORDER is "sorted", "unsorted", or "rebuilt" for new types at new addresses at each step.
 */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

static int compare_cells(const void* one, const void* other)
{
  return *(const int*)one - *(const int*)other;
}

/* Distributes all cells over the lists at random. */
static int* distribute_cells(int lists, int length, int is_sorted)
{
  int* cells = calloc((size_t)lists * length, sizeof(int));
  for (int cell = 0; cell < lists * length; cell++) {
    long other = random() % (cell + 1);
    cells[cell] = cells[other];
    cells[other] = cell;
  }
  for (size_t list = 0; is_sorted && list < lists; list++)
    qsort(cells + list * length, length, sizeof(int), compare_cells);
  return cells;
}

static MPI_Datatype create_list_type(const int* cells, int length, long mesh_cells)
{
  MPI_Datatype list;
  MPI_Datatype field;
  MPI_Type_create_indexed_block(length, 1, cells, MPI_DOUBLE, &list);
  MPI_Type_create_resized(list, 0, mesh_cells * (long)sizeof(double), &field);
  MPI_Type_free(&list);
  MPI_Type_commit(&field);
  return field;
}

int main(int argc, char** argv)
{
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int is_rebuilt = strcmp(argv[1], "rebuilt") == 0;
  int length = (int)strtol(argv[2], NULL, 10);
  int lists = 2 * (int)strtol(argv[3], NULL, 10);
  int fields = (int)strtol(argv[4], NULL, 10);
  long steps = strtol(argv[5], NULL, 10);
  long mesh_cells = (long)lists * length;
  int* cells = distribute_cells(lists, length, strcmp(argv[1], "unsorted") != 0);
  double* mesh = calloc(fields * (mesh_cells + steps), sizeof(double));
  MPI_Datatype* types = calloc(lists, sizeof(MPI_Datatype));
  MPI_Request* requests = calloc(lists, sizeof(MPI_Request));
  for (long step = 0; step < steps; step++) {
    for (int list = 0; list < lists; list++) {
      if (step == 0 || is_rebuilt)
        types[list] = create_list_type(cells + (size_t)list * length, length, mesh_cells);
      double* base = is_rebuilt ? mesh + step : mesh;
      if (list < lists / 2)
        MPI_Irecv(base, fields, types[list], rank ^ 1, list, MPI_COMM_WORLD, &requests[list]);
      else
        MPI_Isend(base, fields, types[list], rank ^ 1, list - lists / 2, MPI_COMM_WORLD, &requests[list]);
    }
    MPI_Waitall(lists, requests, MPI_STATUSES_IGNORE);
    for (int list = 0; list < lists && (is_rebuilt || step + 1 == steps); list++)
      MPI_Type_free(&types[list]);
  }
  free(requests);
  free(types);
  free(mesh);
  free(cells);
  MPI_Finalize();
  return 0;
}
