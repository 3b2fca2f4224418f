#include "runtime/checks/reachability/rank_roots.h"

#include "runtime/checks/reachability/frame_roots.h"
#include "runtime/checks/reachability/static_roots.h"
#include "runtime/simgrid/computation_timer.h"
#include "runtime/stacktrace/auxiliary_stack.h"
#include "runtime/stacktrace/fault_guard.h"

struct scan_request {
  int world_rank;
  void (*scan)(int world_rank, GArray* roots, GArray* frames, void* context);
  void* context;
  GArray* frames;
  GArray* roots;
};

static void append_variables(void* data)
{
  const struct scan_request* request = data;
  frame_roots_append_variables(request->frames, request->roots);
}

static void run_scan(void* data)
{
  const struct scan_request* request = data;
  static_roots_append_all(request->world_rank, request->roots);
  if (!fault_guard_run_callback(append_variables, data)) /* the debug information is corrupt */
    frame_roots_append_unnamed(request->frames, request->roots);
  request->scan(request->world_rank, request->roots, request->frames, request->context);
}

void rank_roots_run_scan(int world_rank, void (*scan)(int world_rank, GArray* roots, GArray* frames, void* context),
                         void* context)
{
  computation_timer_pause();
  g_autoptr(GArray) frames = frame_roots_capture_frames();
  g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(struct root));
  auxiliary_stack_run_callback(run_scan, &(struct scan_request){world_rank, scan, context, frames, roots});
  computation_timer_resume();
}
