#include "runtime/simgrid/sim_events.h"

#include "common/errors.h"

#include <dlfcn.h>
#include <simgrid/s4u/Actor.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <smpi/smpi.h>
#include <stdexcept>
#include <utility>
#include <xbt/config.hpp>

using simgrid::s4u::Engine;

static bool is_configured;

static void reject_if_unconfigured(const std::exception& error)
{
  const std::string cause = error.what();
  if (not is_configured)
    fatal_error("SimGrid rejects an option: %s", cause.substr(0, cause.find('\n')).c_str());
}

// Interposed when the module is preloaded. For an invalid option SimGrid would print all options and a backtrace.
int smpi_main(const char* program, int argc, char* argv[])
{
  try {
    return reinterpret_cast<decltype(&smpi_main)>(dlsym(RTLD_NEXT, "smpi_main"))(program, argc, argv);
  } catch (const std::out_of_range& unknown_name) {
    reject_if_unconfigured(unknown_name);
    throw;
  } catch (const std::range_error& bad_value) {
    reject_if_unconfigured(bad_value);
    throw;
  }
}

void sim_call_when_configured(void (*callback)())
{
  if (Engine::has_instance()) {
    callback();
    return;
  }
  // A platform written in C++ emits no signal when it is complete, but every platform has a host.
  simgrid::s4u::Host::on_creation_cb([callback](simgrid::s4u::Host& /*host*/) {
    if (not std::exchange(is_configured, true))
      callback();
  });
}

static bool has_smpi_options()
{
  try {
    simgrid::config::get_value<std::string>("smpi/privatization");
    return true;
  } catch (const std::out_of_range&) {
    return false;
  }
}

void sim_call_when_smpi_starts(void (*callback)())
{
  simgrid::s4u::Actor::on_creation_cb([callback](simgrid::s4u::Actor& actor) {
    if (not is_configured && actor.get_pid() != 0 && has_smpi_options()) {
      is_configured = true;
      callback();
    }
  });
}

void sim_add_deadlock_callback(void (*callback)())
{
  Engine::on_deadlock_cb(callback);
}

void sim_add_end_callback(void (*callback)())
{
  Engine::on_simulation_end_cb(callback);
}

void sim_add_actor_end_callback(void (*callback)())
{
  simgrid::s4u::Actor::on_termination_cb([callback](const simgrid::s4u::Actor& /*actor*/) { callback(); });
}
