#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>
#include <vector>

extern "C" {
#include "runtime/stacktrace/auxiliary_stack.h"
}

namespace
{

void open_and_close_file(void* is_opened)
{
  int descriptor = open("/dev/null", O_RDONLY);
  *static_cast<bool*>(is_opened) = descriptor >= 0;
  close(descriptor);
}

TEST(AuxiliaryStack, ProvidesDescriptorsAfterTheProgramHasExhaustedThem)
{
  rlimit original_limit{};
  ASSERT_EQ(getrlimit(RLIMIT_NOFILE, &original_limit), 0);
  const rlimit low_limit{64, original_limit.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &low_limit), 0);
  auxiliary_stack_init();
  std::vector<int> descriptors;
  for (int descriptor = 0; (descriptor = open("/dev/null", O_RDONLY)) >= 0;)
    descriptors.push_back(descriptor);

  bool is_opened_in_callback = false;
  bool is_opened_after_callback = true;
  bool is_opened_after_destroy = false;
  auxiliary_stack_run_callback(open_and_close_file, &is_opened_in_callback);
  open_and_close_file(&is_opened_after_callback);
  auxiliary_stack_destroy();
  open_and_close_file(&is_opened_after_destroy);

  for (int descriptor : descriptors)
    close(descriptor);
  setrlimit(RLIMIT_NOFILE, &original_limit);
  EXPECT_TRUE(is_opened_in_callback);
  EXPECT_FALSE(is_opened_after_callback);
  EXPECT_TRUE(is_opened_after_destroy);
}

} // namespace
