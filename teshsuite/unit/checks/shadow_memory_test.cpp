#include <gtest/gtest.h>

extern "C" {
#include "runtime/checks/access/shadow_memory.h"
#include "runtime/state/bytes/interval_tree.h"
}

namespace
{

class ShadowMemory : public testing::Test
{
protected:
  static constexpr uintptr_t ADDRESS = 0x10000;
  static constexpr int64_t LENGTH = 256;

  interval buffer{};

  void SetUp() override
  {
    shadow_memory_init();
    interval_set_range(&buffer, {ADDRESS, LENGTH, 0, 1});
  }

  void TearDown() override { shadow_memory_destroy(); }
};

TEST_F(ShadowMemory, ASendBufferConflictsOnlyWithStores)
{
  shadow_memory_add_buffer(&buffer.bytes, false);
  EXPECT_TRUE(shadow_memory_can_conflict(ADDRESS + LENGTH - 1, 1, ACCESS_STORE));
  EXPECT_FALSE(shadow_memory_can_conflict(ADDRESS + LENGTH, 1, ACCESS_STORE));
  EXPECT_FALSE(shadow_memory_can_conflict(ADDRESS, 8, ACCESS_LOAD));
}

TEST_F(ShadowMemory, BytesConflictUntilTheirLastBufferIsRemoved)
{
  shadow_memory_add_buffer(&buffer.bytes, true);
  shadow_memory_add_buffer(&buffer.bytes, true);
  shadow_memory_remove_buffer(&buffer.bytes, true);
  EXPECT_TRUE(shadow_memory_can_conflict(ADDRESS, 8, ACCESS_LOAD));
  shadow_memory_remove_buffer(&buffer.bytes, true);
  EXPECT_FALSE(shadow_memory_can_conflict(ADDRESS, LENGTH, ACCESS_LOAD));
  EXPECT_FALSE(shadow_memory_has_buffers());
}

TEST_F(ShadowMemory, ACountSaturatesInsteadOfWrapping)
{
  for (int i = 0; i <= UINT8_MAX; i++)
    shadow_memory_add_buffer(&buffer.bytes, false);
  for (int64_t offset = 0; offset < LENGTH; offset += 8)
    EXPECT_TRUE(shadow_memory_can_conflict(ADDRESS + offset, 8, ACCESS_STORE)) << "offset " << offset;
}

} // namespace
