#include "cli/explore/worker.h"

#include <errno.h>
#include <sys/stat.h>

void worker_init(struct worker* worker, const struct exploration* exploration, guint index, bool needs_monitor)
{
  *worker = (struct worker){exploration, index, needs_monitor};
}

static void stop_server(struct worker* worker)
{
  if (worker->index == 0 && worker->monitor != nullptr)
    file_monitor_allow_writes(worker->monitor); /* a wrapper may write when it exits */
  fork_client_stop_server(&worker->client);
  g_clear_pointer(&worker->monitor, file_monitor_free);
}

void worker_destroy(struct worker* worker)
{
  stop_server(worker);
  g_clear_pointer(&worker->scratch_directory, g_free);
  g_clear_pointer(&worker->working_directory, g_free);
}

void worker_start_run(struct worker* worker, const struct simulation* simulation, int schedule,
                      struct input_relay* relay)
{
  const struct workspace* workspace = &worker->exploration->launch->workspace;
  bool is_isolated = worker->index != 0;
  g_autofree char* scratch_name = g_strdup_printf(".core-%u", worker->index);
  if (worker->scratch_directory == nullptr) {
    worker->scratch_directory = g_build_filename(workspace->directory, scratch_name, nullptr);
    if (mkdir(worker->scratch_directory, S_IRWXU) != 0)
      workspace_fatal_error(workspace, "cannot create %s: %s", worker->scratch_directory, g_strerror(errno));
  }
  if (simulation != worker->run.simulation || worker->client.server_pid == 0) {
    stop_server(worker);
    g_autofree char* view_root = is_isolated ? g_build_filename(scratch_name, "root", nullptr) : nullptr;
    worker->monitor = worker->needs_monitor ? file_monitor_new(workspace->directory, view_root) : nullptr;
    if (worker->needs_monitor && worker->monitor == nullptr)
      workspace_fatal_error(workspace, "cannot monitor the files of a run: %s", g_strerror(errno));
  }
  g_free(worker->working_directory);
  worker->working_directory = is_isolated ? file_monitor_reset_view(worker->monitor) : nullptr;
  if (is_isolated && worker->working_directory == nullptr)
    workspace_fatal_error(workspace, "cannot create the working directory of a run: %s", g_strerror(errno));
  worker->run = (struct explored_run){.exploration = worker->exploration,
                                      .simulation = simulation,
                                      .schedule = schedule,
                                      .scratch_directory = worker->scratch_directory,
                                      .working_directory = worker->working_directory,
                                      .monitor = worker->monitor};
  if (worker->client.server_pid == 0)
    worker->client = explored_run_start_server(&worker->run);
  explored_run_start_process(&worker->run, &worker->client, relay);
  worker->is_busy = true;
}

bool worker_is_suspended(const struct worker* worker)
{
  return worker->is_busy && worker->monitor != nullptr && file_monitor_is_suspending(worker->monitor);
}

bool worker_is_running(const struct worker* worker)
{
  return worker->is_busy && !worker_is_suspended(worker);
}

const char* worker_get_denial(const struct worker* worker)
{
  return worker->monitor != nullptr ? file_monitor_get_denial(worker->monitor) : nullptr;
}
