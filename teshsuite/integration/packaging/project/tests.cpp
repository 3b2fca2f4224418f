// Only the test in the middle leaks, and only if APP_LEAKS is set.
#include <gtest/gtest.h>
#include <mpi.h>

#include <cstdlib>

class Solver : public testing::Test
{
protected:
  void SetUp() override { MPI_Info_create(&hints_); }
  void TearDown() override { MPI_Info_free(&hints_); }

private:
  MPI_Info hints_ = MPI_INFO_NULL;
};

TEST_F(Solver, Before)
{
  EXPECT_EQ(MPI_Barrier(MPI_COMM_WORLD), MPI_SUCCESS);
}

TEST_F(Solver, Duplicates)
{
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  if (std::getenv("APP_LEAKS") == nullptr)
    MPI_Comm_free(&comm);
}

TEST_F(Solver, After)
{
  EXPECT_EQ(MPI_Barrier(MPI_COMM_WORLD), MPI_SUCCESS);
}
