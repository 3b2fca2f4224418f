// A main that installs the check at CHECK_LOCATION, and then appends a printer of its own.
#include <mpi.h>
#include <smpi_leaks/gtest.hpp>

#include <cstdio>

#define AT_NAMESPACE_SCOPE 0
#define BEFORE_INIT 1
#define AFTER_INIT 2

#if CHECK_LOCATION == AT_NAMESPACE_SCOPE
SMPI_LEAKS_CHECK_EACH_TEST();
#endif

class Printer : public testing::EmptyTestEventListener
{
  void OnEnvironmentsSetUpEnd(const testing::UnitTest& /*unit_test*/) override { std::puts("printer: set up"); }

  void OnTestEnd(const testing::TestInfo& test) override
  {
    std::printf("printer: %s %s\n", test.name(), test.result()->Failed() ? "failed" : "passed");
  }
};

int main(int argc, char** argv)
{
  MPI_Init(&argc, &argv);
#if CHECK_LOCATION == BEFORE_INIT
  SMPI_LEAKS_CHECK_EACH_TEST();
#endif
  testing::InitGoogleTest(&argc, argv);
#if CHECK_LOCATION == AFTER_INIT
  SMPI_LEAKS_CHECK_EACH_TEST();
#endif
  testing::UnitTest::GetInstance()->listeners().Append(new Printer);
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  return status;
}
