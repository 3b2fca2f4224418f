#include "counter.h"

int library_increment_counter(void)
{
  static int counter;
  return ++counter;
}
