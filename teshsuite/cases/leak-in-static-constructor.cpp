// MPI is initialized, and handles are created, while the program is still being loaded.
// RANKS 1
// SKIP mmap shared-globals
#include <mpi.h>

static struct Library {
  MPI_Info kept = MPI_INFO_NULL;
  MPI_Info freed = MPI_INFO_NULL;
  Library()
  {
    MPI_Init(nullptr, nullptr);
    MPI_Info_create(&kept); // EXPECT info 1 0
    MPI_Info_create(&freed);
  }
} library;

int main()
{
  MPI_Info_free(&library.freed);
  return MPI_Finalize();
}
