// The scheduler's sends and completions, and the events of the completion engine.
#include "fake_smpi.hpp"

extern "C" {
#include "runtime/conformance/requests/engine.h"
}

namespace
{
class Requests : public FakeSmpi
{
protected:
  static int count_finish(void* finish_count, MPI_Status* status)
  {
    status->MPI_TAG = ++*static_cast<int*>(finish_count);
    return MPI_ERR_IO;
  }

  int data = 0;
};

TEST_F(Requests, ScheduleZeroHasNoHandlers)
{
  start_scheduler(0);
  for (const auto& handlers : pipeline.handlers)
    EXPECT_EQ(handlers[STAGE_SCHEDULER], nullptr);
}

TEST_F(Requests, TheStrictScheduleMakesOnlyStandardSendsSynchronous)
{
  start_scheduler(1);
  MPI_Request handle = MPI_REQUEST_NULL;
  run_call(0, CALL_Send, &data, 1, TYPE, 1, 7, COMM);
  run_call(0, CALL_Bsend, &data, 1, TYPE, 1, 7, COMM);
  run_call(0, CALL_Isend, &data, 1, TYPE, 2, 7, COMM, &handle);
  run_call(0, CALL_Request_free, &handle);
  EXPECT_EQ(conformance_calls, (Strings{"Ssend to 1", "Bsend to 1", "Issend to 2"}));
}

TEST_F(Requests, TheStrictScheduleSplitsAnExchange)
{
  start_scheduler(1);
  run_call(0, CALL_Sendrecv, &data, 1, TYPE, 1, 7, &data, 1, TYPE, 2, 7, COMM, MPI_STATUS_IGNORE);
  EXPECT_EQ(conformance_calls, (Strings{"Issend to 1", "Sendrecv to " + std::to_string(MPI_PROC_NULL)}));
}

// Schedule 2 misses four polls of each request.
TEST_F(Requests, AMissedCompletionChangesNoHandle)
{
  start_scheduler(2);
  std::array<MPI_Request, 2> handles{};
  for (MPI_Request& handle : handles)
    run_call(0, CALL_Isend, &data, 1, TYPE, 1, 7, COMM, &handle);
  const std::array<MPI_Request, 2> posted = handles;
  std::array<int, 2> indices{};
  int count = -1;
  for (int i = 0; i < 4; i++) {
    run_call(0, CALL_Testsome, 2, handles.data(), &count, indices.data(), MPI_STATUSES_IGNORE);
    EXPECT_EQ(count, 0);
    EXPECT_EQ(handles, posted);
  }
  run_call(0, CALL_Testsome, 2, handles.data(), &count, indices.data(), MPI_STATUSES_IGNORE);
  EXPECT_EQ(count, 2);
  EXPECT_EQ(handles, (std::array<MPI_Request, 2>{}));
}

TEST_F(Requests, TheFinisherRunsOnceAfterAllEvents)
{
  request* composite = request_new(nullptr, count_finish, &data);
  request_add_event(composite);
  request_add_event(composite);
  request_signal_event(composite);
  EXPECT_FALSE(request_poll(composite));
  request_signal_event(composite);
  EXPECT_EQ(data, 0);
  EXPECT_TRUE(request_poll(composite));
  MPI_Status status{};
  status.MPI_ERROR = MPI_ERR_OTHER;
  EXPECT_EQ(request_wait_or_publish(composite, nullptr, &status), MPI_ERR_IO);
  EXPECT_EQ(status.MPI_TAG, 1);
  EXPECT_EQ(status.MPI_ERROR, MPI_ERR_OTHER);
}

TEST_F(Requests, AFreedRequestIsFinishedAfterALaterCall)
{
  ranks.all = all_ranks.data();
  MPI_Request handle = MPI_REQUEST_NULL;
  request* freed = request_new(nullptr, count_finish, &data);
  request_add_event(freed);
  request_wait_or_publish(freed, &handle, MPI_STATUS_IGNORE);
  run_call(0, CALL_Request_free, &handle);
  pipeline.poll_orphan_requests(all_ranks.data());
  EXPECT_TRUE(all_ranks[0].has_orphan_requests);
  request_signal_event(freed);
  pipeline.poll_orphan_requests(all_ranks.data());
  EXPECT_EQ(data, 1);
  EXPECT_FALSE(all_ranks[0].has_orphan_requests);
}
} // namespace
