// A fixture that initializes the checks for simulated ranks. The stack id of a call is its line number.
#ifndef SMPI_LEAKS_TEST_SIMULATION_HPP
#define SMPI_LEAKS_TEST_SIMULATION_HPP

#include <gtest/gtest.h>
#include <smpi/smpi.h>
#include <string>
#include <vector>

// NOLINTNEXTLINE(bugprone-reserved-identifier): C's keyword
#define _Thread_local __thread
extern "C" {
#include "runtime/checks/handles/handles.h"
#include "runtime/checks/operations/operation.h"
#include "runtime/checks/operations/operations.h"
#include "runtime/checks/rma/windows.h"
}

using Texts = std::vector<std::string>;

// Creates the state of the checks before each test, and destroys it afterwards.
class Simulation : public testing::Test
{
protected:
  void SetUp() override;
  void TearDown() override;

  // Returns the context of a new call, which is valid until the test ends.
  static call_context* begin_call(int world_rank, int line);

  // Ends the run. Returns each finding as "KIND at LINE: COUNT", in the order of the report.
  static Texts finish_run();
};

// The objects that were passed to object_free_memory.
extern std::vector<uintptr_t> deleted_objects;

#endif
