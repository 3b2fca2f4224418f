/* Ranks append a header in rank order and events in any order through the shared file pointer, and read both back. */
/* RANKS 4 */
/* CONFIGURATIONS plain mmap wrapper-optimised */
#include <mpi.h>
#include <stdio.h>

static int failure_count;

static void check_condition(int condition, const char* expression, int line)
{
  if (!condition) {
    fprintf(stderr, "line %d: check failed: %s\n", line, expression);
    failure_count++;
  }
}
#define CHECK(condition) check_condition(condition, #condition, __LINE__)

enum { HEADER_LENGTH = 10, EVENTS_PER_RANK = 3, EVENT_COUNT = 4 * EVENTS_PER_RANK };

int main(int argc, char** argv)
{
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const int header[4] = {rank, rank, rank, rank}, expected_header[HEADER_LENGTH] = {0, 1, 1, 2, 2, 2, 3, 3, 3, 3};
  int count;
  MPI_File file;
  MPI_Offset position;
  MPI_Status status;
  CHECK(MPI_File_open(MPI_COMM_WORLD, "events.log", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file) ==
        MPI_SUCCESS);
  MPI_File_write_ordered(file, header, rank + 1, MPI_INT, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  CHECK(count == rank + 1);
  MPI_Barrier(MPI_COMM_WORLD);
  for (int sequence = 0; sequence < EVENTS_PER_RANK; sequence++) {
    const int event[2] = {rank, sequence};
    MPI_File_write_shared(file, event, 2, MPI_INT, MPI_STATUS_IGNORE);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_File_get_position_shared(file, &position);
  CHECK(position == (HEADER_LENGTH + 2 * EVENT_COUNT) * sizeof(int));
  MPI_File_get_position(file, &position);
  CHECK(position == 0);
  MPI_File_close(&file);
  MPI_Barrier(MPI_COMM_WORLD);

  int own_header[4] = {-1, -1, -1, -1}, stored_header[HEADER_LENGTH] = {0}, events[EVENT_COUNT][2] = {{0}},
      next_sequence[4] = {0};
  CHECK(MPI_File_open(MPI_COMM_WORLD, "events.log", MPI_MODE_RDONLY, MPI_INFO_NULL, &file) == MPI_SUCCESS);
  MPI_File_read_ordered(file, own_header, rank + 1, MPI_INT, MPI_STATUS_IGNORE);
  for (int index = 0; index < 4; index++)
    CHECK(own_header[index] == (index <= rank ? rank : -1));
  MPI_File_read(file, stored_header, HEADER_LENGTH, MPI_INT, MPI_STATUS_IGNORE);
  for (int index = 0; index < HEADER_LENGTH; index++)
    CHECK(stored_header[index] == expected_header[index]);
  MPI_File_read(file, events, 2 * EVENT_COUNT, MPI_INT, MPI_STATUS_IGNORE);
  for (int index = 0; index < EVENT_COUNT; index++) {
    const int writer = events[index][0];
    CHECK(writer >= 0 && writer < 4 && events[index][1] == next_sequence[writer]++);
  }
  CHECK(next_sequence[rank] == EVENTS_PER_RANK);
  MPI_File_close(&file);
  MPI_Finalize();
  return failure_count != 0;
}
