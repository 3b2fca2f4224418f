// Correct code: each rank stores its communicator in a singleton, a static local of an inline member function.
// RANKS 3
// SKIP shared-globals
#include <mpi.h>

struct Context {
  MPI_Comm communicator;
  static Context& get_instance()
  {
    static Context instance;
    return instance;
  }
};

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  Context& context = Context::get_instance();
  MPI_Comm_dup(MPI_COMM_WORLD, &context.communicator);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Comm_free(&context.communicator);
  MPI_Finalize();
  return 0;
}
