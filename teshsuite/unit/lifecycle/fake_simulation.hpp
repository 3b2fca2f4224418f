// A fixture that replaces SimGrid's actors and options. XBT's log is the real one.
#ifndef SMPI_LEAKS_FAKE_SIMULATION_HPP
#define SMPI_LEAKS_FAKE_SIMULATION_HPP

#include <filesystem>
#include <glib.h>
#include <gtest/gtest.h>
#include <map>
#include <string>

extern "C" {
#include "runtime/simgrid/actors.h"
#include "runtime/simgrid/sim_settings.h"
}

struct FakeActor {
  long pid;
  long parent_pid;
  std::map<std::string, std::string> properties;
};

class FakeSimulation : public testing::Test
{
public:
  static inline FakeSimulation* instance;

  std::filesystem::path directory;  // smpi/tmpdir; deleted after the test
  std::map<long, FakeActor> actors; // by pid
  long current_pid = 0;
  int world_size = 0;
  long first_pid = 0;

protected:
  void SetUp() override;
  void TearDown() override;

  // Creates an MPI_COMM_WORLD of `rank_count` actors, whose pids start at `pid`.
  void deploy_ranks(int rank_count, long pid);
};

#endif
