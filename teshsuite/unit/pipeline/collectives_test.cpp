// The tracker of collective arrivals, and the scheduler's barriers.
#include "fake_smpi.hpp"

extern "C" {
#include "runtime/conformance/requests/engine.h"
#include "runtime/scheduler/collective_barrier.h"
#include "runtime/scheduler/scheduler.h"
#include "runtime/scheduler/wait_reasons.h"
}

namespace
{
class CollectiveTracker : public FakeSmpi
{
protected:
  void SetUp() override
  {
    FakeSmpi::SetUp();
    collective_tracker_init(&tracker);
  }

  void TearDown() override
  {
    collective_tracker_destroy(&tracker);
    FakeSmpi::TearDown();
  }

  static collective_membership get_membership(int comm_rank)
  {
    const communicator* members = communicator_from_handle(reinterpret_cast<MPI_Comm>(COMM));
    return {comm_key_create(members), members->all_members, comm_rank};
  }

  // Returns "ID/MISSING_COUNT" of the instance.
  std::string add_arrival(int comm_rank)
  {
    collective_instance* added = collective_tracker_add_arrival(&tracker, get_membership(comm_rank), {++serial});
    std::string text = std::to_string(added->id) + "/" + std::to_string(added->missing_count);
    if (added->missing_count == 0)
      collective_tracker_free_instance(&tracker, added);
    return text;
  }

  Strings add_arrivals(const std::vector<int>& comm_ranks)
  {
    Strings texts;
    for (int comm_rank : comm_ranks)
      texts.push_back(add_arrival(comm_rank));
    return texts;
  }

  collective_tracker tracker{};
  uint64_t serial = 0;
};

TEST_F(CollectiveTracker, TheNthCallsOfAllMembersFormOneInstance)
{
  EXPECT_EQ(add_arrivals({0, 0, 1, 2, 2, 0, 1, 1, 2}),
            (Strings{"1/2", "2/2", "1/1", "1/0", "2/1", "3/2", "2/0", "3/1", "3/0"}));
  EXPECT_EQ(g_hash_table_size(tracker.sequences), 0U);
}

class CollectiveBarrier : public FakeSmpi
{
protected:
  void SetUp() override
  {
    FakeSmpi::SetUp();
    run_result_init(&result);
    result.base.rank_count = RANK_COUNT;
  }

  void TearDown() override
  {
    run_result_destroy(&result);
    FakeSmpi::TearDown();
  }

  struct Member {
    request* waiter; // nullptr if it does not wait
    uint64_t barrier_id;
  };

  Member add_member(const call& collective, bool should_wait) const
  {
    request* waiter = should_wait ? request_new(nullptr, nullptr, nullptr) : nullptr;
    uint64_t barrier_id = collective_barrier_add_member(&collective, waiter);
    wait_reasons_set_reason(current_rank, {NO_RANK, false, barrier_id});
    return {waiter, barrier_id};
  }

  Member enter_barrier(int world_rank, machine_word comm = COMM)
  {
    return add_member(create_call(world_rank, CALL_Barrier, comm), true);
  }

  Member enter_broadcast(int world_rank, int root, bool should_wait = true, machine_word comm = COMM)
  {
    return add_member(create_call(world_rank, CALL_Bcast, 0, 0, TYPE, root, comm), should_wait);
  }

  // Returns the edges of the wait-for graph, and sets result.base.reason.
  Strings report_deadlock()
  {
    result.base.end = END_DEADLOCK;
    scheduler_report(&result);
    Strings edges;
    for (guint i = 0; i < result.base.dependencies->len; i++) {
      auto [waiting_rank, awaited_rank] = g_array_index(result.base.dependencies, wait_dependency, i);
      edges.push_back(std::to_string(waiting_rank) + "->" + std::to_string(awaited_rank));
    }
    return edges;
  }

  bool test_request(int world_rank, MPI_Request& request)
  {
    int flag = 0;
    run_call(world_rank, CALL_Test, &request, &flag, MPI_STATUS_IGNORE);
    return flag != 0;
  }

  run_result result{};
};

TEST_F(CollectiveBarrier, TheLastMemberSignalsThoseThatWait)
{
  start_scheduler(1);
  Member first = enter_broadcast(2, 0);
  enter_broadcast(0, 0, false);
  EXPECT_FALSE(request_poll(first.waiter));
  EXPECT_NE(collective_barrier_find_closed(first.barrier_id), nullptr);
  EXPECT_TRUE(request_poll(enter_broadcast(1, 0).waiter));
  EXPECT_EQ(collective_barrier_find_closed(first.barrier_id), nullptr);
  EXPECT_TRUE(request_poll(first.waiter));
  EXPECT_EQ(report_deadlock(), Strings{});
}

TEST_F(CollectiveBarrier, CommunicatorsHaveSeparateBarriers)
{
  start_scheduler(1);
  Member first = enter_barrier(0);
  Member second = enter_barrier(0, OTHER_COMM);
  enter_barrier(1, OTHER_COMM);
  enter_barrier(2, OTHER_COMM);
  EXPECT_FALSE(request_poll(first.waiter));
  EXPECT_TRUE(request_poll(second.waiter));
}

TEST_F(CollectiveBarrier, TheRootArgumentsOfAnIntercommunicatorMayDiffer)
{
  start_scheduler(1);
  Member first = enter_broadcast(0, MPI_PROC_NULL, true, INTERCOMM);
  enter_broadcast(1, MPI_ROOT, true, INTERCOMM);
  enter_broadcast(2, 1, true, INTERCOMM);
  EXPECT_TRUE(request_poll(first.waiter));
}

TEST_F(CollectiveBarrier, DifferentRootsNeverOpenIt)
{
  start_scheduler(1);
  enter_broadcast(0, 0);
  enter_broadcast(1, 0);
  EXPECT_FALSE(request_poll(enter_broadcast(2, 2).waiter));
  EXPECT_EQ(report_deadlock(), (Strings{"0->2", "1->2", "2->0"}));
  EXPECT_PRED2(g_str_has_suffix, result.base.reason, "different roots");
}

TEST_F(CollectiveBarrier, ADeadlockInAOneWayCollectiveIsAttributedToBuffering)
{
  start_scheduler(1);
  enter_broadcast(0, 0);
  enter_broadcast(2, 0);
  EXPECT_EQ(report_deadlock(), (Strings{"0->1", "2->1"}));
  EXPECT_PRED2(g_str_has_prefix, result.base.reason, "the program relies on buffering");
}

TEST_F(CollectiveBarrier, ADeadlockInABarrierIsNotAttributedToTheSchedule)
{
  start_scheduler(1);
  enter_barrier(1);
  EXPECT_EQ(report_deadlock(), Strings{"1->0"});
  EXPECT_EQ(result.base.reason, nullptr);
}

TEST_F(CollectiveBarrier, ANonBlockingBarrierCompletesOnlyAfterAllMembersHaveEntered)
{
  start_scheduler(2);
  std::array<MPI_Request, RANK_COUNT> requests{};
  run_call(0, CALL_Ibarrier, COMM, &requests.at(0));
  run_call(1, CALL_Ibarrier, COMM, &requests.at(1));
  for (int i = 0; i < 10; i++)
    EXPECT_FALSE(test_request(0, requests[0]));
  run_call(2, CALL_Ibarrier, COMM, &requests.at(2));
  for (int world_rank = 0; world_rank < RANK_COUNT; world_rank++) {
    for (int i = 0; i < 4 && !test_request(world_rank, requests.at(world_rank)); i++)
      EXPECT_NE(world_rank, 0) << "its misses are used";
    EXPECT_TRUE(test_request(world_rank, requests.at(world_rank)));
    EXPECT_EQ(requests.at(world_rank), MPI_REQUEST_NULL);
  }
}
} // namespace
