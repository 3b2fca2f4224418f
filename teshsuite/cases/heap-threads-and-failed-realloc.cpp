/* Threads allocate while their rank waits in MPI and other ranks run. A failed realloc keeps its block. */
/* RANKS 2 */
/* FLAGS -DSMPI_NO_OVERRIDE_MALLOC */
/* OPTIONS --cfg=smpi/leaks/heap:yes */
/* SKIP mmap */
#include <cstdint>
#include <cstdlib>
#include <mpi.h>
#include <thread>
#include <vector>

static void allocate_blocks()
{
  for (int i = 0; i < 20000; i++) {
    int* volatile kept = new int; /* EXPECT heap 60 1 */
    if (i % 1000 != 0)
      delete kept;
  }
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  std::vector<std::thread> threads;
  threads.reserve(3);
  for (int i = 0; i < 3 * rank; i++)
    threads.emplace_back(allocate_blocks);
  for (int i = 0; i < 2000; i++) {
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Info_free(&info);
  }
  for (std::thread& thread : threads)
    thread.join();

  volatile size_t excessive_size = SIZE_MAX / 2;
  void* block = std::malloc(100); /* EXPECT heap 2 0-1 */
  if (std::realloc(block, excessive_size) != nullptr)
    std::abort();

  MPI_Finalize();
  return 0;
}
