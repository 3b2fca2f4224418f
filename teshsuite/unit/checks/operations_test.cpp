#include "transfers.hpp"

namespace
{

using Operations = Transfers;

TEST_F(Operations, AFailedSendLeavesNoMessage)
{
  call_transfer(1, describe_send(0, 1, 5), OPERATION_FAILED, 0, 8);
  EXPECT_FALSE(operations_has_buffers(&ranks.all[0]));
  EXPECT_EQ(finish_run(), Texts{});
}

TEST_F(Operations, ASendBufferIsCheckedAtItsCompletion)
{
  operation* modified = call_transfer(1, describe_send(0, 1, 5), OPERATION_PENDING, 0, 8);
  operation* unmodified = call_transfer(2, describe_send(0, 1, 5), OPERATION_PENDING, 8, 8);
  operation* abandoned = call_transfer(3, describe_send(0, 1, 5), OPERATION_PENDING, 0, 8);
  memory[7]++;
  call_wait(0, modified);
  call_wait(0, unmodified);
  operation_unref(abandoned);
  for (int i = 0; i < 3; i++)
    call_transfer(4, describe_receive(0, 1, 5), OPERATION_COMPLETED);
  EXPECT_EQ(finish_run(), Texts{"buffer-modified at 1: 1"});
}

TEST_F(Operations, AnOverlapIsReportedOnlyIfThePendingRequestEnds)
{
  operation* ended = call_transfer(1, describe_receive(1, 0, 5), OPERATION_PENDING, 0, 8);
  call_transfer(2, describe_receive(1, 0, 6), OPERATION_PENDING, 16, 8);
  call_transfer(3, describe_receive(1, 0, 7), OPERATION_COMPLETED, 7, 1);
  call_transfer(4, describe_receive(1, 0, 8), OPERATION_COMPLETED, 8, 8);
  call_transfer(5, describe_receive(1, 0, 9), OPERATION_COMPLETED, 16, 1);
  call_wait(0, ended);
  EXPECT_EQ(finish_run(), Texts{"buffer-overlap at 3: 1"});
}

TEST_F(Operations, ADeferredFreeRunsWhenTheLastOperationCompletes)
{
  static int free_count;
  free_count = 0;
  operation* first = call_transfer(1, describe_receive(1, 0, 5), OPERATION_PENDING, 0, 8);
  operation* second = call_transfer(2, describe_receive(1, 0, 6), OPERATION_PENDING, 8, 8);
  deallocation overlapping = {reinterpret_cast<uintptr_t>(memory), sizeof memory, [] { free_count++; }};
  deallocation disjoint = {reinterpret_cast<uintptr_t>(memory + 16), 8, [] { free_count++; }};
  EXPECT_FALSE(operations_defer_free(begin_call(0, 3), &disjoint));
  EXPECT_TRUE(operations_defer_free(begin_call(0, 4), &overlapping));
  call_wait(0, first);
  EXPECT_EQ(free_count, 0);
  call_wait(0, second);
  EXPECT_EQ(free_count, 1);
  EXPECT_EQ(finish_run(), Texts{"buffer-freed at 4: 2"});
}

TEST_F(Operations, APersistentSendSendsAtEachStart)
{
  point_to_point_parameters parameters = describe_send(0, 1, 5);
  parameters.is_persistent = true;
  operation* persistent = call_transfer(1, parameters, OPERATION_PENDING, 0, 8);
  for (int line : {2, 3}) {
    memory[0]++;
    call_context* start = begin_call(0, line);
    operation_restart(persistent, start);
    operation_record_return(persistent, start, OPERATION_PENDING, {});
    operation_complete(persistent, begin_call(0, 4));
  }
  operation_unref(persistent);
  call_transfer(5, describe_receive(0, 1, 5), OPERATION_COMPLETED);
  EXPECT_EQ(finish_run(), Texts{"message at 3: 1"});
}

TEST_F(Operations, ASendThatALongjmpExitsLeavesNoMessage)
{
  point_to_point_parameters parameters = describe_send(0, 1, 5);
  call_context* exited_call = begin_call(0, 1);
  const operation* failed_send = operation_begin(exited_call, &parameters);
  EXPECT_EQ(operation_find_in_progress(exited_call), failed_send);
  call_transfer(2, describe_send(0, 2, 5), OPERATION_COMPLETED);
  EXPECT_EQ(operation_find_in_progress(exited_call), nullptr);
  EXPECT_EQ(finish_run(), Texts{"message at 2: 1"});
}

// Under LeakSanitizer this also checks that operations_destroy frees all that these operations own.
TEST_F(Operations, DestroyDiscardsUnfinishedOperationsWithoutFindings)
{
  point_to_point_parameters inactive = describe_send(0, 1, 4);
  inactive.is_persistent = true;
  call_transfer(1, inactive, OPERATION_PENDING, 32, 8);
  call_transfer(2, describe_receive(1, 0, 5), OPERATION_PENDING, 0, 8);
  call_transfer(3, describe_receive(1, 0, 6), OPERATION_COMPLETED, 0, 8);
  operation* freed_send = call_transfer(4, describe_send(0, 1, 7), OPERATION_PENDING, 16, 8);
  operation_record_request_free(freed_send, begin_call(0, 5), 4);
  operation_unref(freed_send);
  deallocation overlapping = {reinterpret_cast<uintptr_t>(memory), sizeof memory};
  ASSERT_TRUE(operations_defer_free(begin_call(0, 6), &overlapping));

  operations_destroy();
  operations_init(ranks.count);
  EXPECT_FALSE(operations_has_buffers(&ranks.all[0]));
  EXPECT_EQ(finish_run(), Texts{});
}

} // namespace
