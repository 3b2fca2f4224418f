/* Has a global variable, and members with names that smpicc defines as macros. */
#include <stdlib.h>

int answer = 42;

static const struct {
  void* (*malloc)(size_t count, size_t size);
  void (*free)(void* block);
} allocator = {calloc, free};

int find_answer(void)
{
  allocator.free(allocator.malloc(1, 1));
  return answer;
}
