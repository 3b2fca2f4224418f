#include "fake_runtime.hpp"

extern "C" {
#include "runtime/state/shared_statics.h"
}

namespace
{

using SharedStatics = StateTest;

int static_handle;

TEST_F(SharedStatics, ExemptsOnlyStacksThatStoreInStaticVariable)
{
  ranks_query_current();
  g_autofree int* heap_handle = g_new0(int, 1);
  shared_statics_record_creation(1, &static_handle);
  shared_statics_record_creation(2, heap_handle);
  shared_statics_record_creation(300, heap_handle);
  shared_statics_record_release(300, 0, 0x100, &static_handle);

  g_autoptr(GPtrArray) remarks = g_ptr_array_new_with_free_func(g_free);
  EXPECT_FALSE(shared_statics_try_exempt_stack(2));
  shared_statics_append_remarks(remarks);
  EXPECT_EQ(remarks->len, 0U);
  EXPECT_TRUE(shared_statics_try_exempt_stack(1));
  EXPECT_TRUE(shared_statics_try_exempt_stack(300));
  shared_statics_append_remarks(remarks);
  ASSERT_EQ(remarks->len, 1U);
  EXPECT_TRUE(std::string_view(static_cast<char*>(remarks->pdata[0])).contains("libshared.so"));
}

TEST_F(SharedStatics, ExemptsNothingWithOneRank)
{
  fake_runtime.rank_count = 1;
  ranks_query_current();
  shared_statics_record_creation(1, &static_handle);
  EXPECT_FALSE(shared_statics_try_exempt_stack(1));
}

} // namespace
