#include "runtime/symbols/trace_builder.h"

#include "runtime/stacktrace/fault_guard.h"
#include "runtime/stacktrace/stacks.h"
#include "runtime/symbols/site_info.h"
#include "runtime/symbols/symbol_names.h"
#include "runtime/symbols/system_frames.h"
#include "runtime/symbols/tail_calls.h"

struct tail_call_recovery {
  const struct site_info* caller;
  const char* inner_function;
  GArray* frames;
  bool is_complete;
};

static const struct site_info* get_site_info(const GArray* sites, guint index)
{
  return site_info_get(g_array_index(sites, struct return_site, index));
}

static void run_recovery(void* context)
{
  struct tail_call_recovery* recovery = context;
  recovery->is_complete = tail_calls_append_frames(recovery->caller->binary, recovery->caller->callee,
                                                   recovery->inner_function, recovery->frames);
}

/* Appends to `frames` those that tail calls have removed between `caller` and `inner_function`. Returns false if any
 * may still be missing. */
static bool recover_tail_calls(const struct site_info* caller, const char* inner_function, GArray* frames)
{
  if (caller->callee == nullptr || inner_function == nullptr)
    return caller->is_unoptimized;
  if (symbol_names_is_same_function(caller->callee, inner_function))
    return true;
  struct tail_call_recovery recovery = {caller, inner_function, frames, false};
  return fault_guard_run_callback(run_recovery, &recovery) && recovery.is_complete;
}

/* The function that the user's code called may differ from the intercepted one: operator new calls malloc, and a signal
 * may arrive inside an MPI call. The innermost `sites` identify it. */
static void identify_call(struct trace* trace, const GArray* sites)
{
  guint index = 0;
  for (; index < sites->len && site_info_is_operator_new(get_site_info(sites, index)); index++)
    trace->call = g_str_has_prefix(get_site_info(sites, index)->function, "_Zna") ? "operator new[]" : "operator new";
  if (index == sites->len)
    return;
  const struct site_info* caller = get_site_info(sites, index);
  trace->is_runtime_internal = site_info_is_static_runtime(caller);
  if (*trace->call == '\0' && g_array_index(sites, struct return_site, index).follows_gap &&
      symbol_names_get_mpi_call(caller->callee) != nullptr)
    trace->call = symbol_names_get_mpi_call(caller->callee);
}

/* gfortran calls the program unit from a main function of its own, and smpif90 renames the unit. With either, a trace
 * ends in one frame named main. Suppression rules still match the unit's name. */
static void rename_fortran_program(struct trace* trace)
{
  for (uint32_t i = 0; i < trace->length; i++) {
    if (trace->frames[i].is_fortran_program) {
      trace->system_frames = g_renew(struct frame, trace->system_frames, trace->system_count + 1);
      trace->system_frames[trace->system_count++] = trace->frames[i];
      trace->frames[i].function = g_intern_static_string("main");
      trace->length = i + 1;
    }
  }
}

void trace_builder_symbolize_stack(stack_id stack, struct trace* trace)
{
  g_autoptr(GArray) sites = stacks_get_application_sites(stack);
  while (*stacks_get_call_name(stack) == '\0' && sites->len > 1 && site_info_is_generated_code(get_site_info(sites, 0)))
    g_array_remove_index(sites, 0);
  GArray* frames = g_array_new(FALSE, FALSE, sizeof(struct frame));
  const char* inner_function = stacks_get_call_symbol(stack);
  guint header_count = 0;
  for (guint i = 0; i < sites->len; i++) {
    struct return_site site = g_array_index(sites, struct return_site, i);
    const struct site_info* info = site_info_get(site);
    guint previous_length = frames->len;
    bool is_contiguous = !site.follows_gap && recover_tail_calls(info, inner_function, frames);
    g_array_append_vals(frames, info->frames, info->frame_count);
    if (i == 0 && !is_contiguous && inner_function != nullptr)
      g_array_index(frames, struct frame, 0).is_caller = true;
    while (header_count >= previous_length && header_count < frames->len &&
           site_info_is_system_frame(info, &g_array_index(frames, struct frame, header_count)))
      header_count++;
    inner_function = info->function;
  }
  *trace = (struct trace){stacks_get_call_name(stack), .header_count = header_count < frames->len ? header_count : 0};
  trace->length = MIN(frames->len - trace->header_count, (guint)stacks_get_max_depth());
  trace->header_frames = (void*)g_array_free(frames, FALSE);
  trace->frames = trace->header_count == 0 ? trace->header_frames : trace->header_frames + trace->header_count;
  identify_call(trace, sites);
  system_frames_fill_trace(trace, stack);
  rename_fortran_program(trace);
}
