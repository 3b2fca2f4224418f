/* collective|independent BLOCK_COUNT BLOCK_BYTES: the ranks write interleaved blocks to one file, and read them back.
 */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char** argv)
{
  int rank;
  int rank_count;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
  int is_collective = strcmp(argv[1], "collective") == 0;
  int block_count = (int)strtol(argv[2], NULL, 10);
  int block_bytes = (int)strtol(argv[3], NULL, 10);
  int byte_count = block_count * block_bytes;

  MPI_Datatype blocks;
  MPI_Type_vector(block_count, block_bytes, rank_count * block_bytes, MPI_BYTE, &blocks);
  MPI_Type_commit(&blocks);
  MPI_File file;
  MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
  MPI_File_open(MPI_COMM_WORLD, "strided.dat", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                MPI_INFO_NULL, &file);
  MPI_File_set_view(file, (MPI_Offset)rank * block_bytes, MPI_BYTE, blocks, "native", MPI_INFO_NULL);

  char* data = malloc(byte_count);
  memset(data, rank + 1, byte_count);
  (is_collective ? MPI_File_write_at_all : MPI_File_write_at)(file, 0, data, byte_count, MPI_BYTE, MPI_STATUS_IGNORE);
  memset(data, 0, byte_count);
  (is_collective ? MPI_File_read_at_all : MPI_File_read_at)(file, 0, data, byte_count, MPI_BYTE, MPI_STATUS_IGNORE);
  if (data[0] != rank + 1 || memcmp(data, data + 1, byte_count - 1) != 0)
    MPI_Abort(MPI_COMM_WORLD, 1);

  free(data);
  MPI_File_close(&file);
  MPI_Type_free(&blocks);
  MPI_Finalize();
  return 0;
}
