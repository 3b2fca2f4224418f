#include <gtest/gtest.h>
#include <vector>

extern "C" {
#include "report/model/kinds.h"
#include "runtime/checks/handles/quarantine.h"
#include "runtime/simgrid/sim.h"
}

namespace
{

std::vector<uintptr_t> deleted_objects;
uint64_t eviction_count;

class Quarantine : public testing::Test
{
protected:
  void SetUp() override
  {
    quarantine_init([](const release* evicted, uint64_t number) {
      EXPECT_EQ(evicted, quarantine_get_release(number));
      eviction_count++;
    });
  }

  static release* add_release(uintptr_t handle, kind handle_kind = KIND_INFO)
  {
    release value{};
    value.handle = handle;
    value.kind = handle_kind;
    return &(*quarantine_get_release(quarantine_allocate_release()) = value);
  }

  static void add_filler_releases(int count)
  {
    for (int i = 0; i < count; i++)
      add_release(1);
  }

  void TearDown() override
  {
    quarantine_destroy();
    deleted_objects.clear();
    eviction_count = 0;
  }
};

TEST_F(Quarantine, DefersFreeUntilEviction)
{
  quarantine_defer_free(add_release(0x100));
  add_filler_releases(QUARANTINE_CAPACITY - 1);
  EXPECT_NE(quarantine_find_by_handle(0x100), nullptr);
  EXPECT_TRUE(deleted_objects.empty());
  add_filler_releases(1);
  EXPECT_EQ(quarantine_find_by_handle(0x100), nullptr);
  EXPECT_EQ(deleted_objects, std::vector<uintptr_t>{0x100});
}

TEST_F(Quarantine, CallsEvictionCallbackOnlyForReleasesWithSlot)
{
  add_release(0x180)->slot = 7;
  add_filler_releases(QUARANTINE_CAPACITY - 1);
  EXPECT_EQ(eviction_count, 0U);
  add_filler_releases(QUARANTINE_CAPACITY);
  EXPECT_EQ(eviction_count, 1U);
}

TEST_F(Quarantine, NeverFreesInUseOrDisownedMemory)
{
  add_release(0x200);
  EXPECT_EQ(quarantine_find_by_handle(0x200), nullptr);
  release* disowned = add_release(0x300);
  disowned->memory_state = OBJECT_MEMORY_DISOWNED;
  EXPECT_EQ(quarantine_find_by_handle(0x300), disowned);
  add_filler_releases(QUARANTINE_CAPACITY);
  EXPECT_TRUE(deleted_objects.empty());
}

TEST_F(Quarantine, EvictionRetainsNewerReleaseOfSameHandle)
{
  add_release(0x400);
  EXPECT_EQ(quarantine_find_by_handle(0x400), nullptr);
  release* newer = add_release(0x400);
  quarantine_defer_free(newer);
  EXPECT_EQ(quarantine_find_by_handle(0x400), newer);
  add_filler_releases(QUARANTINE_CAPACITY - 1);
  EXPECT_EQ(quarantine_find_by_handle(0x400), newer);
}

TEST_F(Quarantine, DestroyFreesOnlyQuarantinedMemory)
{
  add_release(0x500);
  quarantine_defer_free(add_release(0x600));
  quarantine_destroy();
  EXPECT_EQ(deleted_objects, std::vector<uintptr_t>{0x600});
  SetUp();
  EXPECT_EQ(quarantine_find_by_handle(0x600), nullptr);
}

TEST_F(Quarantine, LimitsTotalSizeOfMemoryBlocks)
{
  std::vector<release*> blocks;
  for (int i = 0; i < 10; i++) {
    blocks.push_back(add_release(reinterpret_cast<uintptr_t>(malloc(QUARANTINE_MEMORY_BYTES / 8 + 1)), KIND_MEMORY));
    quarantine_defer_free(blocks.back());
  }
  for (int i = 0; i < 10; i++)
    EXPECT_EQ(blocks[i]->memory_state, i < 3 ? OBJECT_MEMORY_DISOWNED : OBJECT_MEMORY_QUARANTINED) << i;
}

} // namespace

extern "C" void object_free_memory(struct mpi_object* object)
{
  deleted_objects.push_back(reinterpret_cast<uintptr_t>(object));
}
