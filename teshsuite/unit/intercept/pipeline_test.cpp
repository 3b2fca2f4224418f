// The invariants of the call table, and the dispatch of calls to the stages.
#include <algorithm>
#include <array>
#include <glib.h>
#include <gtest/gtest.h>
#include <smpi/smpi.h>
#include <string>
#include <vector>

extern "C" {
#include "runtime/intercept/pipeline.h"

stack_id stacks_add_root(const char* /*call_name*/, const char* /*call_symbol*/)
{
  return 1;
}
}

namespace
{
using Strings = std::vector<std::string>;
using Arguments = std::array<machine_word, MAX_PARAMETERS>;

std::string get_call_name(call_id id)
{
  return call_table_get_profiling_name(id) + std::string("PMPI_").size();
}

class Pipeline : public testing::Test
{
public:
  static inline Strings handled_calls;
  static inline std::vector<Arguments> implemented_calls;
  static inline machine_word result;

  template <pipeline_stage stage> static call_result log_call(const call* received)
  {
    handled_calls.push_back((stage == STAGE_SCHEDULER ? "scheduler " : "conformance ") +
                            get_call_name(received->row->id));
    return pipeline_forward_call(stage, received);
  }

  template <size_t... indices> static function get_implementation(std::index_sequence<indices...> /*unused*/)
  {
    return reinterpret_cast<function>(+[](decltype(indices)... arguments) {
      implemented_calls.push_back({arguments...});
      return result;
    });
  }

protected:
  void SetUp() override
  {
    call_table_init();
    pipeline = {};
    std::ranges::fill(pipeline.implementations, get_implementation(std::make_index_sequence<MAX_PARAMETERS>()));
    handled_calls.clear();
    implemented_calls.clear();
    result = MPI_SUCCESS;
  }

  // Each argument is its position.
  static call create_call(call_id id)
  {
    call created{};
    created.row = &call_rows[id];
    for (machine_word position = 1; position <= created.row->parameter_count; position++)
      created.arguments[position] = position;
    return created;
  }

  static call_result run_call(call_id id)
  {
    const call created = create_call(id);
    return pipeline_dispatch_call(&created);
  }
};

TEST_F(Pipeline, ACallIsDispatchedOnlyWhileAStageHasAHandlerForIt)
{
  pipeline_set_handler(STAGE_CONFORMANCE, CALL_Recv, log_call<STAGE_CONFORMANCE>);
  EXPECT_EQ(pipeline.routes[CALL_Send], ROUTE_DIRECT);
  pipeline_set_handler(STAGE_SCHEDULER, CALL_Send, log_call<STAGE_SCHEDULER>);
  EXPECT_EQ(pipeline.routes[CALL_Send], ROUTE_DISPATCH);
  pipeline_remove_handlers(STAGE_SCHEDULER);
  EXPECT_EQ(pipeline.routes[CALL_Send], ROUTE_DIRECT);
  EXPECT_EQ(pipeline.routes[CALL_Recv], ROUTE_DISPATCH);
}

TEST_F(Pipeline, TheStagesRunInOrderAndReturnTheResultOfTheImplementation)
{
  pipeline_set_handler(STAGE_CONFORMANCE, CALL_Send, log_call<STAGE_CONFORMANCE>);
  pipeline_set_handler(STAGE_SCHEDULER, CALL_Send, log_call<STAGE_SCHEDULER>);
  result = MPI_ERR_TAG;
  EXPECT_EQ(run_call(CALL_Send), MPI_ERR_TAG);
  EXPECT_EQ(handled_calls, (Strings{"scheduler Send", "conformance Send"}));
  EXPECT_EQ(implemented_calls, (std::vector<Arguments>{{1, 2, 3, 4, 5, 6}}));
}

TEST_F(Pipeline, AHandlerCanForwardACallRepeatedlyWithAnotherRowAndOtherArguments)
{
  pipeline_set_handler(STAGE_CONFORMANCE, CALL_Ssend, log_call<STAGE_CONFORMANCE>);
  pipeline_set_handler(STAGE_SCHEDULER, CALL_Send, [](const call* received) {
    call copy = *received;
    call_set_row(&copy, CALL_Ssend);
    call_set_int(&copy, P_TAG, 8);
    pipeline_forward_call(STAGE_SCHEDULER, &copy);
    return pipeline_forward_call(STAGE_SCHEDULER, received);
  });
  run_call(CALL_Send);
  EXPECT_EQ(handled_calls, Strings{"conformance Ssend"});
  EXPECT_EQ(implemented_calls, (std::vector<Arguments>{{1, 2, 3, 4, 8, 6}, {1, 2, 3, 4, 5, 6}}));
}

TEST_F(Pipeline, ANewCallKeepsAllArguments)
{
  const Arguments arguments{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13};
  const call parent = create_call(CALL_Send);
  pipeline_forward_new_call(STAGE_SCHEDULER, &parent, CALL_Rget_accumulate, arguments.data());
  EXPECT_EQ(implemented_calls, std::vector<Arguments>{arguments});
}

TEST_F(Pipeline, OnlyAHandleResultIsWiderThanAnInt)
{
  result = 0x7f0000000000;
  EXPECT_EQ(run_call(CALL_Comm_f2c), 0x7f0000000000);
  EXPECT_EQ(run_call(CALL_Send), MPI_SUCCESS);
}

TEST_F(Pipeline, ASkippedCallReachesNoStage)
{
  pipeline_set_handler(STAGE_CONFORMANCE, CALL_Send, log_call<STAGE_CONFORMANCE>);
  call skipped = create_call(CALL_Send);
  call_skip_with_result(&skipped, MPI_ERR_TYPE);
  EXPECT_EQ(pipeline_dispatch_call(&skipped), MPI_ERR_TYPE);
  EXPECT_EQ(handled_calls, Strings{});
  EXPECT_TRUE(implemented_calls.empty());
}

TEST_F(Pipeline, AConvertedHandleIsIdentifiedByItsFortranVariable)
{
  std::array<MPI_Fint, 2> variables{};
  std::array<uintptr_t, 2> handles{64, 128};
  call converted = create_call(CALL_Waitall);
  call_set_pointer(&converted, P_REQUESTS, handles.data());
  EXPECT_EQ(call_get_handle_at(&converted, KIND_REQUEST, handles.data(), 1).variable, &handles[1]);

  const Arguments fortran_arguments{0, 0, reinterpret_cast<machine_word>(variables.data())};
  converted.binding = BINDING_FORTRAN;
  converted.fortran_arguments = fortran_arguments.data();
  const handle_argument argument = call_get_handle_at(&converted, KIND_REQUEST, handles.data(), 1);
  EXPECT_EQ(argument.handle, 128U);
  EXPECT_EQ(argument.variable, &variables[1]);
}

TEST_F(Pipeline, EachSynchronousVariantHasTheSameParametersAndNeverBuffers)
{
  int row_count = 0;
  for (const call_row& row : call_rows) {
    if (!call_row_has_flag(&row, FLAG_MAY_BUFFER))
      continue;
    row_count++;
    const call_row& variant = call_rows[row.attributes.synchronous_variant];
    EXPECT_TRUE(std::ranges::equal(row.positions, variant.positions)) << get_call_name(row.id);
    EXPECT_EQ(variant.attributes.call_class, row.attributes.call_class) << get_call_name(row.id);
    EXPECT_FALSE(call_row_has_flag(&variant, FLAG_MAY_BUFFER | FLAG_BUFFERED)) << get_call_name(row.id);
  }
  EXPECT_GT(row_count, 0);
}

TEST_F(Pipeline, EachCallWithARootIsOneWay)
{
  for (const call_row& row : call_rows)
    EXPECT_TRUE(row.positions[P_ROOT] == 0 || call_row_has_flag(&row, FLAG_ONE_WAY)) << get_call_name(row.id);
}
} // namespace
