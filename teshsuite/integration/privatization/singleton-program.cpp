// Each rank increments the singletons from the program, a library and two plugins, and checks their values.
#include "singletons.hpp"

#include <dlfcn.h>
#include <iomanip>
#include <mpi.h>
#include <sstream>
#include <typeinfo>

extern "C" void increment_in_library(int amount);

static bool call_and_catch(void (*increment)(int), int amount)
{
  try {
    increment(amount);
  } catch (const std::exception& error) {
    return typeid(error) == typeid(RegistryError) && dynamic_cast<const RegistryError*>(&error) != nullptr;
  }
  return false;
}

static bool call_plugin(const char* path, int amount)
{
  void* plugin = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  return call_and_catch(reinterpret_cast<void (*)(int)>(dlsym(plugin, "increment_in_plugin")), amount) &&
         dlsym(plugin, "inline_variable") == &inline_variable;
}

struct DecimalComma : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
};

static bool check_locale_facet()
{
  std::ostringstream stream;
  stream.imbue(std::locale(stream.getloc(), new DecimalComma));
  stream << std::fixed << std::setprecision(1) << 1.5;
  return stream.str() == "1,5" && std::use_facet<std::numpunct<char>>(stream.getloc()).decimal_point() == ',';
}

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
  int amount = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &amount);
  amount++;
  increment_all(amount);
  bool is_correct = call_and_catch(increment_in_library, amount) && call_plugin("./first.so", amount) &&
                    call_plugin("./second.so", amount) && check_locale_facet();
  MPI_Barrier(MPI_COMM_WORLD);
  for (int value : {inline_variable, thread_variable, Counter<int>::value, Registry::get_instance().value})
    is_correct = is_correct && value == 4 * amount;
  is_correct = is_correct && Registry::get_instance().serial_number == 1 && count_construction() == 2;
  int correct_count = is_correct;
  MPI_Allreduce(MPI_IN_PLACE, &correct_count, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (amount == 1)
    printf("%d correct\n", correct_count);
  MPI_Finalize();
}
