#include <algorithm>
#include <gtest/gtest.h>
#include <set>
#include <sys/mman.h>
#include <unistd.h>

extern "C" {
#include "runtime/state/pool/object_pool.h"
}

namespace
{

constexpr size_t OBJECT_SIZE = 1024; // divides the slab size, so that a slab fills up to its header

bool is_mapped(const void* address)
{
  unsigned char residency = 0;
  uintptr_t page = reinterpret_cast<uintptr_t>(address) / getpagesize() * getpagesize();
  return mincore(reinterpret_cast<void*>(page), 1, &residency) == 0;
}

TEST(ObjectPool, ReusesFreedObject)
{
  object_pool pool{};
  void* first = object_pool_allocate(&pool, OBJECT_SIZE);
  EXPECT_NE(object_pool_allocate(&pool, OBJECT_SIZE), first);
  object_pool_free(&pool, first);
  EXPECT_EQ(object_pool_allocate(&pool, OBJECT_SIZE), first);
  object_pool_destroy(&pool);
}

TEST(ObjectPool, DestroyUnmapsEverySlab)
{
  object_pool pool{};
  std::set<void*> objects;
  for (int i = 0; i < 1000; i++)
    objects.insert(memset(object_pool_allocate(&pool, OBJECT_SIZE), 0xff, OBJECT_SIZE));
  EXPECT_EQ(std::ranges::count_if(objects, is_mapped), 1000);
  object_pool_destroy(&pool);
  EXPECT_EQ(std::ranges::count_if(objects, is_mapped), 0);
}

} // namespace
