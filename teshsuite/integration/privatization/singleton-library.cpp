// Built as a library and as plugins. ENTRY_POINT names the function.
#include "singletons.hpp"

extern "C" void ENTRY_POINT(int amount)
{
  increment_all(amount);
  throw RegistryError("incremented");
}
