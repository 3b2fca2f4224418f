#include "cli/explore/run_pool.h"

#include "cli/explore/worker.h"

#include <glib-unix.h>
#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static constexpr guint TIMER_INTERVAL_MILLISECONDS = 100;
static constexpr uint64_t MAX_TIMEOUT_COUNT = 4;

struct pool_entry {
  struct run_pool* pool;
  struct worker worker;
  uint64_t run_index; /* of the worker's current run */
};

struct run_pool {
  const struct exploration* exploration;
  struct pool_entry* entries; /* by worker index */
  guint entry_count;
  guint max_running_count;
  bool has_server_replied; /* until then only one server starts, since each would print an invalid option */
  struct input_relay input_relay;
  guint timer_source;

  uint64_t schedule_count; /* for each simulation */
  uint64_t total_count;
  uint64_t next_run_index; /* of the next isolated run */
  const char* halt_reason; /* why no further run starts, or nullptr */
  bool is_progress_visible;

  GPtrArray* results;  /* struct run_result by run index; nullptr for a run without one */
  double* max_seconds; /* by simulation: the wall time of the longest run that terminated normally, or 0 */
  uint64_t finished_count;
  uint64_t failed_count;
  uint64_t timeout_count;
  uint64_t unchecked_count;
  char* unchecked_reason; /* of the first run that was not checked */
};

static guint count_available_cores()
{
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (guint)CPU_COUNT(&allowed) : g_get_num_processors();
}

static bool is_interrupted()
{
  return child_process_get_pending_signal() != 0;
}

/* Returns the element of `max_seconds` for the simulation of the current run of `entry`. */
static double* get_max_seconds(const struct pool_entry* entry)
{
  return &entry->pool->max_seconds[entry->run_index / entry->pool->schedule_count];
}

static void clear_progress(struct run_pool* pool)
{
  if (pool->is_progress_visible)
    fputs("\r\033[K", stderr);
  pool->is_progress_visible = false;
}

/* Prints nothing while the first run is running, because that writes to the same terminal. */
static void print_progress(struct run_pool* pool)
{
  if (!isatty(STDERR_FILENO) || g_strcmp0(g_getenv("TERM"), "dumb") == 0 || worker_is_running(&pool->entries[0].worker))
    return;
  clear_progress(pool);
  pool->is_progress_visible = true;
  fprintf(stderr, "smpi-leaks: %" PRIu64 " of %" PRIu64 " runs, %" PRIu64 " with a fault", pool->finished_count,
          pool->total_count, pool->failed_count);
}

/* Worker 0 is last, because its server may write to real files. */
static void destroy_workers(struct run_pool* pool)
{
  for (guint i = pool->entry_count; i-- > 0;)
    worker_destroy(&pool->entries[i].worker);
}

/* Terminates the launcher after `failed_run` has exited with `status` and without a report. The cause, such as an
 * invalid option, applies to all runs. */
[[noreturn]] static void abort_exploration(struct run_pool* pool, const struct explored_run* failed_run, int status)
{
  for (guint i = 0; i < pool->entry_count; i++) {
    const struct worker* worker = &pool->entries[i].worker;
    if (worker->is_busy) {
      kill(worker->run.pid, SIGKILL);
      kill(worker->client.server_pid, SIGKILL);
    }
  }
  g_autofree char* captured_stderr = explored_run_read_stderr(failed_run);
  destroy_workers(pool);
  clear_progress(pool);
  if (captured_stderr != nullptr)
    fputs(captured_stderr, stderr);
  const struct workspace* workspace = &pool->exploration->launch->workspace;
  if (status == 0)
    workspace_fatal_error(workspace, "nothing was checked: no simulation ran with the module");
  workspace_exit_with_status(workspace, status);
}

/* Whether the run has taken unusually long. Only then are its positions reported after an interruption. */
static bool is_overdue(const struct pool_entry* entry)
{
  const struct explored_run* run = &entry->worker.run;
  return run->timeout_reason != nullptr || explored_run_get_wall_seconds(run) > 1 + 4 * *get_max_seconds(entry);
}

static void record_result(const struct pool_entry* entry, struct run_result* result)
{
  struct run_pool* pool = entry->pool;
  const struct explored_run* run = &entry->worker.run;
  pool->results->pdata[entry->run_index] = result;
  pool->finished_count++;
  pool->failed_count += result_is_failure(&result->base);
  if (!termination_kind_is_abnormal(result->base.end))
    *get_max_seconds(entry) = MAX(*get_max_seconds(entry), explored_run_get_wall_seconds(run));
  pool->timeout_count += result->base.end == END_INTERRUPTED && run->timeout_reason != nullptr;
  /* Each such run takes the full timeout, and further ones would add no information. */
  if ((pool->timeout_count >= MAX_TIMEOUT_COUNT && pool->exploration->launch->config->timeout_seconds == 0) ||
      (pool->timeout_count >= 2 && pool->timeout_count == pool->finished_count))
    pool->halt_reason = "too many runs timed out";
  print_progress(pool);
}

static void handle_run_exit(struct pool_entry* entry, int status)
{
  struct run_pool* pool = entry->pool;
  struct worker* worker = &entry->worker;
  bool was_suspended = worker_is_suspended(worker);
  worker->is_busy = false;
  struct run_result* result = explored_run_collect_result(&worker->run, status);
  if (was_suspended && is_interrupted())
    return;
  if (worker_get_denial(worker) != nullptr) {
    if (pool->unchecked_count++ == 0)
      pool->unchecked_reason = g_strdup_printf("on %d ranks with schedule %d, %s", worker->run.simulation->rank_count,
                                               worker->run.schedule, worker_get_denial(worker));
    return;
  }
  /* If SIGINT arrives before the module has started, SimGrid's own handler aborts the run. */
  bool was_interrupted =
      is_interrupted() &&
      (result == nullptr || (termination_kind_is_abnormal(result->base.end) && result->base.end != END_DEADLOCK));
  if (was_interrupted && (result == nullptr || !is_overdue(entry)))
    return;
  if (result == nullptr)
    abort_exploration(pool, &worker->run, status);
  record_result(entry, result);
}

static gboolean handle_server_status([[maybe_unused]] int socket, [[maybe_unused]] GIOCondition condition,
                                     gpointer context)
{
  struct pool_entry* entry = context;
  struct fork_status status = fork_client_receive_status(&entry->worker.client);
  entry->pool->has_server_replied = true;
  if (status.has_ended)
    handle_run_exit(entry, status.status);
  else
    entry->worker.run.pid = status.process;
  return !status.has_ended;
}

static void start_run(struct pool_entry* entry, uint64_t run_index)
{
  struct run_pool* pool = entry->pool;
  const struct exploration* exploration = pool->exploration;
  entry->run_index = run_index;
  g_ptr_array_set_size(pool->results, (gint)MAX(pool->results->len, run_index + 1));
  worker_start_run(&entry->worker,
                   &g_array_index(exploration->simulations, struct simulation, run_index / pool->schedule_count),
                   exploration->options.schedule + (int)(run_index % pool->schedule_count), &pool->input_relay);
  g_unix_fd_add(entry->worker.client.socket, G_IO_IN, handle_server_status, entry);
}

/* Stops the runs that have timed out or were denied a file access, and all runs after a signal. */
static gboolean supervise_runs(gpointer context)
{
  const struct run_pool* pool = context;
  for (struct pool_entry* entry = pool->entries; entry < pool->entries + pool->entry_count; entry++) {
    struct worker* worker = &entry->worker;
    struct explored_run* run = &worker->run;
    bool has_signal = is_interrupted();
    if (worker_is_running(worker) && run->stop_time == 0)
      run->timeout_reason = explored_run_check_timeout(run, *get_max_seconds(entry));
    if (worker->is_busy && (worker_get_denial(worker) != nullptr || (has_signal && worker_is_suspended(worker))))
      kill(run->pid, SIGKILL);
    else if (worker_is_running(worker) && (run->timeout_reason != nullptr || has_signal))
      explored_run_stop_process(run);
  }
  return G_SOURCE_CONTINUE;
}

static bool has_pending_runs(const struct run_pool* pool)
{
  return pool->next_run_index < pool->total_count && pool->halt_reason == nullptr;
}

/* Returns whether an isolated run is in progress afterwards. */
static bool start_isolated_runs(struct run_pool* pool)
{
  guint running_count = 0;
  for (guint i = 0; i < pool->entry_count; i++)
    running_count += worker_is_running(&pool->entries[i].worker);
  guint max_running_count = pool->has_server_replied ? pool->max_running_count : 1;
  bool has_busy_worker = false;
  for (struct pool_entry* entry = pool->entries + 1; entry < pool->entries + pool->entry_count; entry++) {
    if (!entry->worker.is_busy && running_count < max_running_count && has_pending_runs(pool)) {
      start_run(entry, pool->next_run_index++);
      running_count++;
    }
    has_busy_worker |= entry->worker.is_busy;
  }
  return has_busy_worker;
}

/* Returns whether any run is in progress afterwards. */
static bool dispatch_runs(struct run_pool* pool)
{
  const struct worker* first_worker = &pool->entries[0].worker;
  bool has_signal = is_interrupted();
  if (has_signal)
    pool->halt_reason = "the exploration was interrupted";
  bool has_isolated_run = start_isolated_runs(pool);
  /* The first run may write once no isolated run can read the real files. */
  if (!has_isolated_run && !has_pending_runs(pool) && !has_signal) {
    if (first_worker->scratch_directory == nullptr)
      start_run(&pool->entries[0], 0);
    if (first_worker->monitor != nullptr) {
      clear_progress(pool);
      file_monitor_allow_writes(first_worker->monitor);
    }
  }
  return has_isolated_run || first_worker->is_busy;
}

static void run_pool_init(struct run_pool* pool, const struct exploration* exploration)
{
  uint64_t schedule_count = (uint64_t)MAX(exploration->launch->config->schedule_count, 1);
  *pool = (struct run_pool){.exploration = exploration,
                            .max_running_count = count_available_cores(),
                            .schedule_count = schedule_count,
                            .total_count = schedule_count * exploration->simulations->len,
                            .next_run_index = 1,
                            .results = g_ptr_array_new(),
                            .max_seconds = g_new0(double, exploration->simulations->len)};
  int support_error = pool->total_count > 1 ? file_monitor_probe_support() : 0;
  if (support_error != 0) {
    pool->next_run_index = pool->total_count;
    pool->unchecked_count = pool->total_count - 1;
    pool->unchecked_reason = g_strdup_printf("this system cannot isolate their files (seccomp user notification: %s)",
                                             g_strerror(support_error));
  }
  pool->entry_count = 1 + (guint)MIN(pool->max_running_count, pool->total_count - pool->next_run_index);
  pool->entries = g_new0(struct pool_entry, pool->entry_count);
  for (guint i = 0; i < pool->entry_count; i++) {
    pool->entries[i].pool = pool;
    worker_init(&pool->entries[i].worker, exploration, i, pool->entry_count > 1);
  }
  input_relay_init(&pool->input_relay, STDIN_FILENO);
  pool->timer_source = g_timeout_add(TIMER_INTERVAL_MILLISECONDS, supervise_runs, pool);
}

/* Does not free the elements of `results`. */
static void run_pool_destroy(struct run_pool* pool)
{
  destroy_workers(pool);
  clear_progress(pool);
  g_source_remove(pool->timer_source);
  input_relay_destroy(&pool->input_relay);
  g_ptr_array_unref(pool->results);
  g_free(pool->entries);
  g_free(pool->max_seconds);
  g_free(pool->unchecked_reason);
}

static void transfer_results(const struct run_pool* pool, struct merged_result* merged)
{
  for (guint i = 0; i < pool->results->len; i++) {
    if (pool->results->pdata[i] != nullptr)
      g_ptr_array_add(merged->runs, pool->results->pdata[i]);
  }
  if (pool->unchecked_count != 0)
    g_ptr_array_add(merged->unchecked_runs,
                    g_strdup_printf("%" PRIu64 " of %" PRIu64 " runs: %s", pool->unchecked_count, pool->total_count,
                                    pool->unchecked_reason));
  uint64_t missing_count = pool->total_count - pool->finished_count - pool->unchecked_count;
  if (missing_count != 0)
    g_ptr_array_add(merged->unreadable, g_strdup_printf("%" PRIu64 " of %" PRIu64 " runs, since %s", missing_count,
                                                        pool->total_count, pool->halt_reason));
}

void run_pool_execute_runs(const struct exploration* exploration, struct merged_result* merged)
{
  struct run_pool pool;
  run_pool_init(&pool, exploration);
  /* A write to an inherited descriptor is not trapped, so in that case the first run starts last. */
  if (!exploration->inherits_writable_file && !is_interrupted())
    start_run(&pool.entries[0], 0);
  while (dispatch_runs(&pool))
    g_main_context_iteration(nullptr, TRUE);
  transfer_results(&pool, merged);
  run_pool_destroy(&pool);
}
