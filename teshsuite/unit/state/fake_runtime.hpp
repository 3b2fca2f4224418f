// A fixture that creates and destroys the components under test, and the inputs and outputs of the fakes below them.
#ifndef SMPI_LEAKS_TEST_FAKE_RUNTIME_HPP
#define SMPI_LEAKS_TEST_FAKE_RUNTIME_HPP

#include <gtest/gtest.h>
#include <vector>

// NOLINTNEXTLINE(bugprone-reserved-identifier): C's keyword
#define _Thread_local __thread
extern "C" {
#include "runtime/state/call_context.h"
}

struct FakeRuntime {
  int rank_count = 2;
  int current_world_rank = 0;
  object test_executable{};      // every image is this object, a library whose statics all ranks share
  GPtrArray* literals = nullptr; // of the caller's source file
  int literal_parse_count = 0;   // the number of times that `literals` was requested
  std::vector<item> reported_items;
};

extern FakeRuntime fake_runtime;

class StateTest : public testing::Test
{
protected:
  void SetUp() override;
  void TearDown() override;
};

#endif
