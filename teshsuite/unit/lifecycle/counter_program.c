#include "counter.h"

int program_increment_counter(void)
{
  return library_increment_counter();
}
