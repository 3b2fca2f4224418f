#include "runtime/simgrid/sim_settings.h"

#include "common/errors.h"
#include "runtime/simgrid/sim.h"

#include <string.h>
#include <xbt/config.h>

#include <simgrid/version.h> /* needs xbt's headers first */

struct sim_settings sim_settings;

static enum privatization read_privatization(void)
{
  const char* name = sim_get_string_option("smpi/privatization");
  if (strcmp(name, "no") == 0 || strcmp(name, "0") == 0 || strcmp(name, "OFF") == 0)
    return PRIVATIZATION_NONE;
  return strcmp(name, "mmap") == 0 ? PRIVATIZATION_MMAP : PRIVATIZATION_DLOPEN;
}

static void require_matching_version(void)
{
  int major = 0;
  int minor = 0;
  int patch = 0;
  sg_version_get(&major, &minor, &patch);
  if (major != SIMGRID_VERSION_MAJOR || minor != SIMGRID_VERSION_MINOR)
    fatal_error("cannot attach: built for SimGrid %d.%d, but this is SimGrid %d.%d", SIMGRID_VERSION_MAJOR,
                SIMGRID_VERSION_MINOR, major, minor);
}

void sim_settings_init(bool is_custom_simulator)
{
  require_matching_version();
  if (*sim_get_string_option("smpi/replay") != '\0')
    reject_replayed_trace();
  if (sg_cfg_get_int("contexts/nthreads") != 1)
    fatal_error("cannot check ranks that run in parallel: set contexts/nthreads to 1");

  sim_settings = (struct sim_settings){
      .privatization = is_custom_simulator ? PRIVATIZATION_NONE : read_privatization(),
      .is_custom_simulator = is_custom_simulator,
      .simulates_computation = sg_cfg_get_boolean("smpi/simulate-computation"),
      .are_errors_fatal = sg_cfg_get_boolean("smpi/errors-are-fatal"),
      .displays_allocations = sg_cfg_get_boolean("smpi/display-allocs"),
      .keeps_temporary_files = sg_cfg_get_boolean("smpi/keep-temps"),
      .folds_large_blocks = sg_cfg_get_double("smpi/auto-shared-malloc-thresh") != 0,
      .is_pedantic = sg_cfg_get_boolean("smpi/pedantic"),
      .has_eager_sends = sg_cfg_get_int("smpi/async-small-thresh") != 0,
      .observes_wait_order =
          sg_cfg_get_boolean("tracing") || strpbrk(sim_get_string_option("smpi/or"), "123456789") != nullptr,
      .grows_poll_times = sg_cfg_get_boolean("smpi/grow-injected-times"),
      .test_seconds = sg_cfg_get_double("smpi/test"),
      .probe_seconds = sg_cfg_get_double("smpi/iprobe"),
      .stack_bytes = (size_t)sg_cfg_get_int("contexts/stack-size") << 10,
      .list_leaks = sg_cfg_get_int("smpi/list-leaks"),
  };
  sg_cfg_set_int("smpi/list-leaks", -1);
  sg_cfg_set_boolean("smpi/display-allocs", "no");
}

void sim_settings_set_privatized_libraries(const char* libraries)
{
  sg_cfg_set_string("smpi/privatize-libs", libraries);
}
