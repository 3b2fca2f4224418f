// A fixture that passes calls through the scheduler to the completion engine and to fake implementations, which log
// them. No call blocks, so a test makes the calls of several ranks in sequence. Every communicator has all ranks.
#ifndef SMPI_LEAKS_TEST_FAKE_SMPI_HPP
#define SMPI_LEAKS_TEST_FAKE_SMPI_HPP

#include <array>
#include <glib.h>
#include <gtest/gtest.h>
#include <smpi/smpi.h>
#include <string>
#include <vector>

extern "C" {
#include "runtime/conformance/requests/request.h"
#include "runtime/intercept/pipeline.h"
}

using Strings = std::vector<std::string>;

class FakeSmpi : public testing::Test
{
public:
  static constexpr int RANK_COUNT = 3;
  static constexpr machine_word COMM = 0x1000;
  static constexpr machine_word OTHER_COMM = 0x2000;
  static constexpr machine_word INTERCOMM = 0x3000; // it differs from the others only in `is_inter`
  static constexpr machine_word TYPE = 0x4000;
  static inline FakeSmpi* instance;

  std::array<rank, RANK_COUNT> all_ranks{};
  int current_rank = 0;
  double time = 0;
  std::vector<double> sleeps;
  Strings conformance_calls; // "NAME", or "NAME to DESTINATION", without MPI_

protected:
  void SetUp() override;
  void TearDown() override;

  // Initializes the scheduler, which TearDown destroys.
  void start_scheduler(int schedule);

  // Returns a call by `world_rank` as the checks pass it on, and makes that the current rank.
  template <typename... Arguments> call create_call(int world_rank, call_id id, Arguments... arguments)
  {
    call created{};
    current_rank = world_rank;
    created.context.rank = &all_ranks.at(world_rank);
    created.row = &call_rows[id];
    int position = 0;
    ((created.arguments[++position] = (machine_word)arguments), ...);
    if (call_has_parameter(&created, P_REQUESTS))
      created.request_count = call_get_int_or(&created, P_COUNT, 1);
    return created;
  }

  template <typename... Arguments> call_result run_call(int world_rank, call_id id, Arguments... arguments)
  {
    const call created = create_call(world_rank, id, arguments...);
    return pipeline_dispatch_call(&created);
  }

private:
  bool has_scheduler = false;
};

#endif
