#include "fake_runtime.hpp"

extern "C" {
#include "runtime/checks/bounds/string_literals.h"
#include "runtime/checks/heap/heap_check.h"
#include "runtime/simgrid/sim.h"
#include "runtime/simgrid/sim_events.h"
#include "runtime/simgrid/sim_settings.h"
#include "runtime/stacktrace/auxiliary_stack.h"
#include "runtime/state/heap_blocks.h"
#include "runtime/state/shared_statics.h"
#include "runtime/symbols/scopes.h"
#include "runtime/symbols/source_literals.h"
}

FakeRuntime fake_runtime;

void StateTest::SetUp()
{
  fake_runtime = {};
  fake_runtime.test_executable.name = "libshared.so";
  sim_settings = {PRIVATIZATION_DLOPEN};
  this_run = {};
  heap_blocks_init();
  heap_check_init();
  shared_statics_init();
  string_literals_init();
  ranks_init([] {});
}

void StateTest::TearDown()
{
  ranks_destroy();
  string_literals_destroy();
  shared_statics_destroy();
  heap_blocks_destroy();
}

extern "C" {
thread_local void* actors_current_context;
struct sim_settings sim_settings;
run_state this_run;
void* MPI_COMM_WORLD;

finding* run_state_add_finding(kind /*finding_kind*/, stack_id /*stack*/, const item* item, uint64_t /*count*/)
{
  fake_runtime.reported_items.push_back(*item);
  return nullptr;
}

int actors_get_rank_count()
{
  return fake_runtime.rank_count;
}
int actors_get_current_rank()
{
  return fake_runtime.current_world_rank;
}
const char* actors_register_instance()
{
  return "job";
}
void sim_add_actor_end_callback(void (* /*callback*/)()) {}
double simgrid_get_clock()
{
  return 0;
}

bool objects_is_shared_static(const void* /*address*/)
{
  return true;
}
object_role objects_get_role(const image* /*loaded*/)
{
  return OBJECT_APPLICATION;
}
const object* objects_register_image(const image* /*loaded*/)
{
  return &fake_runtime.test_executable;
}

void auxiliary_stack_run_guarded_callback(void (*callback)(void* context), void* context)
{
  callback(context);
}
stack_id stacks_capture(address_space_view* /*view*/, stack_id root, const activation* /*call*/)
{
  return root;
}
stack_id stacks_capture_bounded(address_space_view* /*view*/, stack_id root, const activation* /*call*/,
                                stack_tail** /*tail*/)
{
  return root;
}
stack_id stacks_intern_tail(stack_id prefix, const stack_tail* /*tail*/)
{
  return prefix;
}
stack_id stacks_intern_call_site(address_space_view* /*view*/, stack_id root, uintptr_t /*return_address*/)
{
  return root;
}
bool stacks_is_called_from_application(stack_id /*stack*/)
{
  return true;
}
GArray* stacks_get_application_sites(stack_id /*stack*/)
{
  return g_array_new(FALSE, FALSE, sizeof(return_site));
}

const trace* traces_get(stack_id /*stack*/)
{
  static const trace empty_trace{};
  return &empty_trace;
}
void traces_symbolize_pending() {}
binary* binary_get(const object* /*file*/)
{
  return nullptr;
}
bool scopes_find_function(binary* /*file*/, Dwarf_Addr /*address*/, Dwarf_Die* /*function*/)
{
  return true;
}
bool scopes_is_fortran(Dwarf_Die* /*function*/)
{
  return false;
}
void scopes_append_frames(binary* /*file*/, Dwarf_Addr /*address*/, GArray* frames)
{
  g_array_set_size(frames, 1);
}
const GPtrArray* source_literals_get_all(const frame* /*caller*/)
{
  fake_runtime.literal_parse_count++;
  return fake_runtime.literals;
}
}
