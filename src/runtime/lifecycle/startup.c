/* Initializes the module, whether it is preloaded or linked into the program. */
#include "common/errors.h"
#include "common/options/environment.h"
#include "runtime/checks/bounds/string_literals.h"
#include "runtime/checks/handles/handles.h"
#include "runtime/checks/heap/heap_check.h"
#include "runtime/checks/operations/operations.h"
#include "runtime/checks/rma/windows.h"
#include "runtime/conformance/conformance.h"
#include "runtime/conformance/environment/info.h"
#include "runtime/conformance/environment/unchecked_calls.h"
#include "runtime/fortran/fortran.h"
#include "runtime/intercept/allocators.h"
#include "runtime/intercept/check_stage.h"
#include "runtime/intercept/deallocators.h"
#include "runtime/intercept/entry_points.h"
#include "runtime/intercept/init_finalize.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/lifecycle/configuration.h"
#include "runtime/lifecycle/fork_server.h"
#include "runtime/lifecycle/signal_dispositions.h"
#include "runtime/lifecycle/signal_handlers.h"
#include "runtime/lifecycle/termination.h"
#include "runtime/loader/rebind.h"
#include "runtime/privatization/load_hooks.h"
#include "runtime/scheduler/scheduler.h"
#include "runtime/simgrid/computation_timer.h"
#include "runtime/simgrid/fatal_log_capture.h"
#include "runtime/simgrid/sim_events.h"
#include "runtime/simgrid/sim_settings.h"
#include "runtime/stacktrace/auxiliary_stack.h"
#include "runtime/state/global_lock.h"
#include "runtime/state/heap_blocks.h"
#include "runtime/state/shared_statics.h"
#include "runtime/state/threads.h"
#include "runtime/symbols/site_info.h"
#include "runtime/symbols/symbolizer.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

static struct {
  char** argv;
  GPtrArray* command;
  function original_clock_gettime;
} startup;

static bool is_custom_simulator(void)
{
  return strcmp(basename(startup.argv[0]), "smpimain") != 0;
}

/* Returns the program, its arguments and nullptr. SimGrid has removed its own options from argv. Its parser also
 * removes the argument "--", so the launcher has escaped that. */
static GPtrArray* extract_command(void)
{
  enum { PROGRAM_INDEX = 1, FIRST_ARGUMENT_INDEX = 3 }; /* the platform file is between them */
  GPtrArray* command = g_ptr_array_new();
  g_ptr_array_add(command, startup.argv[is_custom_simulator() ? 0 : PROGRAM_INDEX]);
  for (char** argument = startup.argv + (is_custom_simulator() ? 1 : FIRST_ARGUMENT_INDEX); *argument != nullptr;
       argument++) {
    if (strcmp(*argument, ENVIRONMENT_DOUBLE_DASH) == 0)
      (*argument)[strlen("--")] = '\0';
    g_ptr_array_add(command, *argument);
  }
  g_ptr_array_add(command, nullptr);
  return command;
}

static void install_hooks(void)
{
  static const struct hook clock = {
      "clock_gettime", &startup.original_clock_gettime, {[OBJECT_SIMGRID] = (function)computation_timer_clock_gettime}};
  g_autoptr(GArray) hooks = g_array_new(FALSE, FALSE, sizeof(struct hook));
  entry_points_add_hooks(hooks);
  fortran_add_hooks(hooks);
  init_finalize_add_hooks(hooks);
  unchecked_calls_add_hooks(hooks);
  scheduler_add_hooks(hooks);
  threads_add_hooks(hooks);
  signal_dispositions_add_hooks(hooks);
  startup.command = extract_command();
  info_set_command((char**)startup.command->pdata);
  load_hooks_init(hooks, startup.command);
  termination_init(hooks, (char**)startup.command->pdata);
  allocators_add_hooks(hooks);
  deallocators_add_hooks(hooks);
  if (sim_settings.simulates_computation)
    g_array_append_val(hooks, clock);
  if (!rebind_install_hooks(hooks))
    fatal_error("cannot attach: SimGrid's symbols cannot be rebound: %s", g_strerror(errno));

  function original = pipeline.smpi_functions[CALL_Init];
  if (original == nullptr || (uintptr_t)dlsym(RTLD_DEFAULT, "PMPI_Init") == (uintptr_t)original)
    fatal_error("cannot attach: this SimGrid does not export the MPI calls in a way that can be rebound");
  memcpy(pipeline.implementations, pipeline.smpi_functions, sizeof pipeline.implementations);
  fortran_install_conversions();
}

static void init_per_rank_state(void)
{
  objects_register_all(); /* before their files can be replaced */
  handles_init_ranks();
  operations_init(ranks.capacity);
  windows_init(ranks.capacity);
  check_stage_init(ranks.capacity);
  conformance_init(ranks.capacity);
  scheduler_init(ranks.capacity);
}

static void init_checks(void)
{
  run_state_init();
  global_lock_init();
  symbolizer_init();
  stacks_init(this_run.options.depth, (struct frame_classifier){site_info_is_user_code, site_info_is_runtime_template});
  handles_init();
  heap_blocks_init();
  heap_check_init();
  shared_statics_init();
  string_literals_init();
  ranks_init(init_per_rank_state);
}

static void init_module(void)
{
  sim_settings_init(is_custom_simulator());
  const char* program = is_custom_simulator() ? g_file_read_link("/proc/self/exe", nullptr) : startup.argv[1];
  configuration_load();
  scheduler_configure();
  fatal_log_capture_init();
  actors_init();
  objects_init(program);
  auxiliary_stack_init();
  init_checks();
  install_hooks();
  signal_handlers_init();
}

static void handle_module_load([[maybe_unused]] int argc, char** argv)
{
  startup.argv = argv;
  fork_server_run_if_requested();
  if (is_custom_simulator())
    sim_call_when_smpi_starts(init_module);
  else
    sim_call_when_configured(init_module);
}

/* glibc passes argc and argv to the functions of .init_array. Link-time optimisation would drop those parameters from a
 * plain constructor. */
[[gnu::used, gnu::section(".init_array")]] static void (*const initializer)(int argc, char** argv) = handle_module_load;
