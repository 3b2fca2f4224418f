#include "simulation.hpp"

#include <deque>
#include <map>
#include <utility>

extern "C" {
#include "report/formats/format.h"
#include "report/formats/text_report.h"
#include "runtime/checks/access/accesses.h"
#include "runtime/checks/handles/handle_leaks.h"
#include "runtime/checks/handles/handle_reachability.h"
#include "runtime/loader/rebind.h"
#include "runtime/simgrid/computation_timer.h"
#include "runtime/simgrid/log.h"
#include "runtime/simgrid/sim.h"
#include "runtime/simgrid/sim_settings.h"
#include "runtime/stacktrace/auxiliary_stack.h"
#include "runtime/stacktrace/stack_walk.h"
#include "runtime/state/shared_statics.h"
#include "runtime/symbols/source_language.h"
}

std::vector<uintptr_t> deleted_objects;
static std::deque<call_context> call_contexts;

void Simulation::SetUp()
{
  deleted_objects.clear();
  options_init(&this_run.options);
  this_run.rules = g_ptr_array_new();
  format_init("/", true);
  text_report_set_printer([](const char* /*text*/) {});
  run_state_init();
  handles_init();
  ranks_init([] {
    handles_init_ranks();
    operations_init(ranks.count);
    windows_init(ranks.count);
  });
  ranks_query_current();
}

void Simulation::TearDown()
{
  handles_destroy();
  windows_destroy();
  operations_destroy();
  call_contexts.clear();
  ranks_destroy();
  run_state_destroy();
  g_ptr_array_unref(std::exchange(this_run.rules, nullptr));
}

call_context* Simulation::begin_call(int world_rank, int line)
{
  call_context& context = call_contexts.emplace_back();
  context.rank = &ranks.all[world_rank];
  context.stack = line;
  context.serial = this_run.serial;
  return &context;
}

Texts Simulation::finish_run()
{
  static run_result result;
  auto has_finished = [](int /*world_rank*/) { return true; };
  operations_report(has_finished, [](int /*sender_world_rank*/, int /*destination_world_rank*/, uint64_t /*serial*/) {
    return true;
  });
  handle_leaks_report(&result, has_finished);
  g_autoptr(GPtrArray) list = finding_set_to_list(std::exchange(this_run.findings, nullptr));
  Texts texts;
  for (guint i = 0; i < list->len; i++) {
    const auto* each = static_cast<finding*>(list->pdata[i]);
    texts.push_back(kinds[each->kind].name + (" at " + std::to_string(each->trace->frames->line)) + ": " +
                    std::to_string(each->count));
  }
  return texts;
}

// Stubs of the layers below the checks.
extern "C" {
thread_local void* actors_current_context;
struct sim_settings sim_settings = {PRIVATIZATION_DLOPEN};

const trace* traces_get(stack_id stack)
{
  static std::map<stack_id, std::pair<frame, trace>> known;
  auto& [only_frame, stack_trace] = known[stack];
  only_frame = {"main", "main.c", "app", 0, 0, static_cast<int>(stack)};
  stack_trace = {"MPI_Call", 1, &only_frame};
  return stack == 0 ? nullptr : &stack_trace;
}

struct object_hooks object_hooks;

void object_free_memory(mpi_object* object)
{
  deleted_objects.push_back(reinterpret_cast<uintptr_t>(object));
}
void auxiliary_stack_run_callback(void (*callback)(void* context), void* context)
{
  callback(context);
}
int actors_get_rank_count()
{
  return 3;
}
const char* actors_register_instance()
{
  return "job";
}
stack_id stacks_intern_tail(stack_id prefix, const stack_tail* /*tail*/)
{
  return prefix;
}
int actors_get_rank(long actor)
{
  return static_cast<int>(actor);
}
int actors_get_current_rank()
{
  return 0;
}
double simgrid_get_clock()
{
  return 0;
}
bool sim_is_folded_memory(const void* /*address*/)
{
  return false;
}
bool objects_is_shared_static(const void* /*address*/)
{
  return false;
}
bool shared_statics_try_exempt_stack(stack_id /*creation_stack*/)
{
  return false;
}
bool stack_walk_is_module_frame(registers /*state*/)
{
  return false;
}
bool stack_walk_find_frame(registers /*state*/, bool (* /*is_match*/)(registers, void*), void* /*context*/)
{
  return false;
}
stack_id stacks_capture(address_space_view* /*view*/, stack_id root, const activation* /*call*/)
{
  return root;
}
stack_id stacks_capture_caller(address_space_view* /*view*/, stack_id root, const activation* /*call*/)
{
  return root;
}
stack_id stacks_intern_call_site(address_space_view* /*view*/, stack_id root, uintptr_t /*return_address*/)
{
  return root;
}
const char* stacks_get_call_name(stack_id /*stack*/)
{
  return "MPI_Call";
}
bool traces_has_same_source_location(stack_id first, stack_id second)
{
  return first == second;
}
bool buffer_bounds_find_overrun(const call_context* /*call*/, const interval* /*buffer*/, buffer_origin /*origin*/,
                                stack_location* /*location*/, item* /*details*/)
{
  return false;
}
bool buffer_bounds_is_in_same_inlined_function(const call_context* /*call*/, const stack_location* /*location*/,
                                               const void* /*address*/)
{
  return false;
}
bool live_frames_has_returned(const call_context* /*call*/, frame_snapshot /*snapshot*/)
{
  return false;
}
bool live_frames_has_inlined_function_returned(const call_context* /*call*/, frame_snapshot /*snapshot*/,
                                               variable* /*local*/)
{
  return false;
}
bool local_lifetimes_has_ended(const call_context* /*call*/, const stack_location* /*location*/, uintptr_t /*address*/,
                               bool /*has_unmerged_calls*/)
{
  return false;
}
source_language source_language_get(stack_id /*stack*/)
{
  return LANGUAGE_OTHER;
}
bool rebind_install_hooks(GArray* /*hooks*/)
{
  return true;
}
bool actors_has_ended(int /*world_rank*/)
{
  return false;
}
bool image_find_by_address(uintptr_t /*address*/, image* /*found*/)
{
  return false;
}
void accesses_init(access_check* /*check*/) {}
void accesses_destroy() {}
void handle_reachability_scan_rank(struct verdicts* /*verdicts*/, int /*world_rank*/) {}
void verdicts_destroy(struct verdicts* /*verdicts*/) {}
void verdicts_annotate_item(const struct verdicts* /*verdicts*/, stack_id /*stack*/, item* /*details*/) {}
reachability verdicts_get_reachability(const struct verdicts* /*verdicts*/, int /*world_rank*/, uint64_t /*serial*/)
{
  return REACHABILITY_UNKNOWN;
}
void shared_statics_record_creation(stack_id /*creation_stack*/, const void* /*variable*/) {}
void shared_statics_record_release(stack_id /*creation_stack*/, uint32_t /*owner_world_rank*/, uintptr_t /*value*/,
                                   const void* /*variable*/)
{
}
void sim_add_actor_end_callback(void (* /*callback*/)()) {}
void traces_symbolize_pending() {}
void log_ignore_root_threshold() {}
void log_flush() {}
void computation_timer_pause() {}
void computation_timer_resume() {}
}
