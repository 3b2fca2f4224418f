#include "runtime/simgrid/activities.h"

#include "runtime/simgrid/hidden_classes.hpp"

extern "C" {
#include "runtime/simgrid/sim_settings.h"
}

#include <algorithm>
#include <cstring>
#include <list>
#include <simgrid/actor.h>
#include <simgrid/s4u/Actor.hpp>
#include <simgrid/version.h>
#include <smpi/smpi.h>

void activities_simulate_computation()
{
  if (!sim_settings.simulates_computation)
    return;
  smpi_bench_end();
  smpi_bench_begin();
}

// smpi_bench_begin maps the rank's static variables again.
void activities_yield_rank()
{
  sg_actor_yield();
  smpi_bench_begin();
}

#if SIMGRID_VERSION < 33300
namespace
{
using ActivityList = std::list<simgrid::kernel::activity::ActivityImplPtr>;

// These members of ActorImpl are consecutive: activities_, and the beginning of simcall_.
struct ActorMembers {
  ActivityList activities;
  int simcall_type;
  const void* simcall_issuer;
};
} // namespace

// Returns nullptr if this build of SimGrid has another layout. An actor is the issuer of its own simcall.
static ActivityList* find_activity_list()
{
  constexpr size_t MEMBERS_OFFSET = 0xc0;
  auto* actor = reinterpret_cast<char*>(simgrid::s4u::Actor::self()->get_impl());
  auto* members = reinterpret_cast<ActorMembers*>(actor + MEMBERS_OFFSET);
  return members->simcall_issuer == actor ? &members->activities : nullptr;
}
#endif

void activities_release_tested_transfers([[maybe_unused]] size_t* pending_count)
{
#if SIMGRID_VERSION < 33300
  constexpr size_t MIN_GROWTH = 16;
  ActivityList* activities = find_activity_list();
  if (activities == nullptr)
    return;
  *pending_count = std::min(*pending_count, activities->size());
  if (activities->size() < (2 * *pending_count) + MIN_GROWTH)
    return;
  activities->remove_if([](const auto& activity) { return std::strcmp(activity->get_state_str(), "DONE") == 0; });
  *pending_count = activities->size();
#endif
}
