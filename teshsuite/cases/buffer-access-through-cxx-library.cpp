/* Algorithms, strings, streams and atomics access pending receive buffers. */
/* RANKS 1 */
/* WATCHED */
/* FLAGS -std=c++17 */
#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <mpi.h>
#include <numeric>
#include <sstream>
#include <string>
#include <vector>

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  std::vector<int> numbers(6);
  std::string text(40, 'x');
  std::atomic<int> flag{0};
  std::array<MPI_Request, 3> requests{};
  MPI_Irecv(numbers.data(), 6, MPI_INT, 0, 0, MPI_COMM_WORLD, requests.data());
  char* letters = &*text.begin();
  MPI_Irecv(letters, 40, MPI_CHAR, 0, 1, MPI_COMM_WORLD, &requests[1]);
  MPI_Irecv(&flag, 1, MPI_INT, 0, 2, MPI_COMM_WORLD, &requests[2]);

  std::stringstream stream("1 2 3 4 5 6");
  std::array<int, 6> few{};
  stream >> numbers[1];                                         /* EXPECT buffer-access 1 0 */
  stream.read(letters, 2);                                      /* EXPECT buffer-access 1 0 */
  std::copy_n(numbers.data(), 6, few.data());                   /* EXPECT buffer-access 1 0 */
  stream << std::accumulate(numbers.begin(), numbers.end(), 0); /* EXPECT buffer-access 1 0 */
  std::vector<int> copy = numbers;                              /* EXPECT buffer-access 1 0 */
  std::fill(numbers.begin(), numbers.end(), 0);                 /* EXPECT buffer-access 1 0 */
  stream << text;                                               /* EXPECT buffer-access 1 0 */
  stream << text.c_str();                                       /* EXPECT buffer-access 1 0 */
  stream.write(text.data(), 3);                                 /* EXPECT buffer-access 1 0 */
  std::string other = text;                                     /* EXPECT buffer-access 1 0 */
  other += text;                                                /* EXPECT buffer-access 1 0 */
  other.assign(text.data(), 1);                                 /* EXPECT buffer-access 1 0 */
  stream << text.find('y');                                     /* EXPECT buffer-access 1 0 */
  flag++;                                                       /* EXPECT buffer-access 1 0 */
  stream << text.size() << numbers.size() << *std::make_shared<int>(copy[0] + few[0]) << other;

  MPI_Send(few.data(), 6, MPI_INT, 0, 0, MPI_COMM_WORLD);
  MPI_Send(few.data(), 4, MPI_CHAR, 0, 1, MPI_COMM_WORLD);
  MPI_Send(few.data(), 1, MPI_INT, 0, 2, MPI_COMM_WORLD);
  MPI_Waitall(3, requests.data(), MPI_STATUSES_IGNORE);
  MPI_Finalize();
  return 0;
}
