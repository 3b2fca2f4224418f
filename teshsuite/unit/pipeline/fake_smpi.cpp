#include "fake_smpi.hpp"

#include <cstdlib>

extern "C" {
#include "runtime/checks/operations/operation.h"
#include "runtime/conformance/environment/errors.h"
#include "runtime/conformance/point_to_point/exchanges.h"
#include "runtime/conformance/point_to_point/probing.h"
#include "runtime/conformance/requests/requests.h"
#include "runtime/objects/fortran_ids.h"
#include "runtime/scheduler/scheduler.h"
#include "runtime/scheduler/time_calls.h"
#include "runtime/simgrid/activities.h"
#include "runtime/simgrid/sim.h"
#include "runtime/simgrid/sim_control.h"
#include "runtime/simgrid/sim_settings.h"
}

namespace
{
FakeSmpi& get_fake()
{
  return *FakeSmpi::instance;
}

// Its request has no parts, and so is complete at the first poll.
call_result log_call(const call* received)
{
  std::string text = std::string(call_table_get_profiling_name(received->row->id)).substr(std::string("PMPI_").size());
  if (call_has_parameter(received, P_DESTINATION))
    text += " to " + std::to_string(call_get_int(received, P_DESTINATION));
  get_fake().conformance_calls.push_back(text);
  if (call_has_parameter(received, P_NEW_REQUEST))
    request_wait_or_publish(request_new(nullptr, nullptr, nullptr),
                            static_cast<MPI_Request*>(call_get_pointer(received, P_NEW_REQUEST)), MPI_STATUS_IGNORE);
  return MPI_SUCCESS;
}
} // namespace

void FakeSmpi::SetUp()
{
  instance = this;
  options_init(&this_run.options);
  call_table_init();
  requests_init(RANK_COUNT);
  for (call_id id : {CALL_Send, CALL_Ssend, CALL_Bsend, CALL_Isend, CALL_Issend, CALL_Sendrecv, CALL_Ibarrier})
    pipeline_set_handler(STAGE_CONFORMANCE, id, log_call);
  for (int world_rank = 0; world_rank < RANK_COUNT; world_rank++) {
    all_ranks.at(world_rank).world_rank = world_rank;
    all_ranks.at(world_rank).initialized = true;
  }
}

void FakeSmpi::TearDown()
{
  if (has_scheduler)
    scheduler_destroy();
  requests_destroy();
  pipeline = {};
}

void FakeSmpi::start_scheduler(int schedule)
{
  this_run.options.schedule = schedule;
  scheduler_configure();
  scheduler_init(RANK_COUNT);
  has_scheduler = true;
}

// The layers below the scheduler and the engine.
extern "C" {
struct run_state this_run;
struct ranks ranks;
struct sim_settings sim_settings;
thread_local void* actors_current_context;

rank* ranks_query_running()
{
  return ranks_query_current();
}

rank* ranks_query_current()
{
  return &get_fake().all_ranks.at(get_fake().current_rank);
}
communicator* communicator_from_handle(MPI_Comm handle)
{
  static constexpr std::array<int, FakeSmpi::RANK_COUNT> WORLD_RANKS{0, 1, 2};
  static member_list members{};
  static communicator shared{};
  members.size = FakeSmpi::RANK_COUNT;
  members.world_ranks = WORLD_RANKS.data();
  shared.context = static_cast<int>(reinterpret_cast<uintptr_t>(handle));
  shared.rank = get_fake().current_rank;
  shared.is_inter = shared.context == FakeSmpi::INTERCOMM;
  shared.all_members = shared.peers = &members;
  return &shared;
}
int exchanges_post_synchronous_send(const struct call* call, request** send)
{
  get_fake().conformance_calls.push_back("Issend to " + std::to_string(call_get_int(call, P_DESTINATION)));
  *send = request_new(nullptr, nullptr, nullptr);
  return MPI_SUCCESS;
}
double sim_get_clock()
{
  return get_fake().time;
}
void activities_release_tested_transfers(size_t* /*pending_count*/) {}

void sim_control_sleep_for(double seconds)
{
  get_fake().sleeps.push_back(seconds);
  get_fake().time += seconds;
}
stack_id stacks_add_root(const char* /*name*/, const char* /*symbol*/)
{
  return 1;
}
int PMPI_Testsome(int /*count*/, MPI_Request* /*transfers*/, int* /*complete_count*/, int* /*indices*/,
                  MPI_Status* /*statuses*/)
{
  return MPI_SUCCESS;
}
void sim_wakeup_signal(wakeup* /*wakeup*/) {}
void sim_control_disable_computation_timing() {}
void sim_control_configure_messaging(bool /*buffers_large_sends*/) {}
void sim_control_wake_rank(rank_waiter* /*waiter*/) {}
}
