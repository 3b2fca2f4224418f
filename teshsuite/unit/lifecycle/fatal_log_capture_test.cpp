#include <gtest/gtest.h>
#include <xbt/log.h>

extern "C" {
#include "runtime/simgrid/fatal_log_capture.h"
}

XBT_LOG_NEW_CATEGORY(smpi_capture_test, "Stands for SMPI");

class FatalLogCapture : public testing::Test
{
  void SetUp() override { fatal_log_capture_init(); }
  void TearDown() override { fatal_log_capture_destroy(); }
};

TEST_F(FatalLogCapture, RecordsTheFirstLineOfTheCriticalMessage)
{
  XBT_CCRITICAL(smpi_capture_test, "%s", "the error\nits details");
  XBT_CCRITICAL(smpi_capture_test, "Backtrace follows");
  XBT_CWARN(smpi_capture_test, "unrelated");
  EXPECT_STREQ(fatal_log_capture_get_message(), "the error");
}
