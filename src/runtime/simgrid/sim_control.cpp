#include "runtime/simgrid/sim_control.h"

#include "runtime/simgrid/simulation_scope.hpp"

extern "C" {
#include "runtime/simgrid/log.h"
}

#include <simgrid/Exception.hpp>
#include <simgrid/actor.h>
#include <simgrid/kernel/Timer.hpp>
#include <simgrid/kernel/resource/Model.hpp>
#include <simgrid/s4u/Actor.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/semaphore.h>
#include <utility>
#include <xbt/config.h>

static int64_t pending_timer_count;

void sim_control_disable_computation_timing()
{
  sg_cfg_set_boolean("smpi/simulate-computation", "no");
}

void sim_control_configure_messaging(bool buffers_large_sends)
{
  constexpr int LARGE_BYTES = 1 << 24;
  // Eager sends have a queue of their own, and would overtake those that the schedule does not buffer.
  sg_cfg_set_int("smpi/async-small-thresh", 0);
  if (buffers_large_sends && sg_cfg_get_int("smpi/send-is-detached-thresh") < LARGE_BYTES)
    sg_cfg_set_int("smpi/send-is-detached-thresh", LARGE_BYTES);
}

// Call after other ranks have run: under mmap privatization their globals are still mapped.
static void restore_rank_globals()
{
  smpi_bench_begin();
}

void sim_control_sleep_for(double seconds)
{
  sg_actor_sleep_for(seconds);
  restore_rank_globals();
}

void sim_control_block_rank(rank_waiter* waiter, double seconds)
{
  waiter->is_blocked = true;
  // Creating a semaphore yields to other ranks.
  if (waiter->semaphore == nullptr) {
    log_record_semaphore_use();
    waiter->semaphore = sg_sem_init(0);
  }
  if (waiter->is_blocked) {
    waiter->awaits_semaphore = true;
    sg_sem_acquire_timeout(static_cast<sg_sem_t>(waiter->semaphore), seconds);
    waiter->awaits_semaphore = false;
  }
  restore_rank_globals();
}

void sim_control_block_until_end(rank_waiter* waiter)
{
  try {
    sim_control_block_rank(waiter, NO_TIMEOUT);
  } catch (const simgrid::ForcefulKillException&) {
    waiter->awaits_semaphore = false;
  }
}

void sim_control_pause_call(double seconds)
{
  const SimulationScope scope;
  if (seconds > 0)
    simgrid::s4u::this_actor::sleep_for(seconds);
  else
    simgrid::s4u::this_actor::yield();
}

void sim_control_start_timer(double seconds, void (*callback)(void* data), void* data)
{
  const SimulationScope scope;
  pending_timer_count++;
  simgrid::kernel::timer::Timer::set(simgrid::s4u::Engine::get_clock() + seconds, [callback, data] {
    pending_timer_count--;
    callback(data);
  });
}

int64_t sim_control_count_activities()
{
  int64_t count = pending_timer_count;
  for (auto* model : simgrid::s4u::Engine::get_instance()->get_all_models())
    count += static_cast<int64_t>(model->get_started_action_set()->size());
  return count;
}

void sim_control_wake_rank(rank_waiter* waiter)
{
  waiter->is_blocked = false;
  if (!std::exchange(waiter->awaits_semaphore, false))
    return;
  sg_sem_release(static_cast<sg_sem_t>(waiter->semaphore));
  restore_rank_globals();
}
