// Short-lived vectors, each reallocated five times: THREADS STEPS. With 0 threads the rank allocates them itself.
#include <mpi.h>
#include <string>
#include <thread>
#include <vector>

static void allocate_vectors(long steps)
{
  for (long step = 0; step < steps; step++) {
    std::vector<double> values;
    while (values.size() < 20)
      values.push_back(1);
    __asm__ volatile("" : : "r"(values.data()) : "memory");
  }
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  std::vector<std::thread> threads(std::stoul(argv[1]));
  long steps = std::stol(argv[2]);
  if (threads.empty())
    allocate_vectors(steps);
  for (std::thread& thread : threads)
    thread = std::thread(allocate_vectors, steps);
  for (std::thread& thread : threads)
    thread.join();
  return MPI_Finalize();
}
