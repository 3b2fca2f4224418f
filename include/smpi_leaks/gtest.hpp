// Makes each GoogleTest test that leaks an MPI handle fail, at the line that created the handle.
// Write this once, at namespace scope in any file of the test program, or in main before RUN_ALL_TESTS:
//
//   SMPI_LEAKS_CHECK_EACH_TEST();
#ifndef SMPI_LEAKS_GTEST_HPP
#define SMPI_LEAKS_GTEST_HPP

#include <gtest/gtest.h>
#include <smpi_leaks.h>

namespace smpi_leaks
{

class LeakListener : public ::testing::EmptyTestEventListener
{
public:
  static bool install()
  {
    ::testing::UnitTest::GetInstance()->listeners().Append(new LeakListener);
    return true;
  }

  // The last listener receives OnTestEnd first, and InitGoogleTest or main may have appended printers since install().
  // Moving to the end here skips no listener, because this event is dispatched in reverse order.
  void OnEnvironmentsSetUpEnd(const ::testing::UnitTest& /*unit_test*/) override
  {
    ::testing::TestEventListeners& listeners = ::testing::UnitTest::GetInstance()->listeners();
    listeners.Append(listeners.Release(this));
  }

  void OnTestStart(const ::testing::TestInfo& /*test*/) override { mark_ = smpi_leaks_mark(); }

  // The fixture has been destroyed at this point, and a failure is still attributed to the test.
  void OnTestEnd(const ::testing::TestInfo& /*test*/) override { smpi_leaks_visit_since(mark_, &add_failure, nullptr); }

private:
  static void add_failure(const char* file, int line, const char* text, void* /*context*/)
  {
    ADD_FAILURE_AT(file, file != nullptr ? line : -1) << text;
  }

  smpi_leaks_mark_t mark_ = 0;
};

} // namespace smpi_leaks

#define SMPI_LEAKS_CHECK_EACH_TEST()                                                                                   \
  static const bool smpi_leaks_installed __attribute__((unused)) = ::smpi_leaks::LeakListener::install()

#endif
