#include "cli/explore/explored_run.h"

#include "common/options/environment.h"
#include "report/formats/format.h"
#include "report/formats/json_reader.h"
#include "report/merge/report_collection.h"
#include "report/model/merged_result.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* The timeout without --timeout, in seconds of CPU time, which does not grow with the machine's load. */
static constexpr double INITIAL_CPU_TIMEOUT = 20; /* until a run has terminated normally */
static constexpr double MIN_CPU_TIMEOUT = 4;
static constexpr double CPU_TIMEOUT_FACTOR = 50;  /* times the duration of the longest run */
static constexpr double WALL_TIMEOUT_FACTOR = 10; /* times the CPU timeout, for a run that is blocked */

static constexpr gint64 GRACE_PERIOD_MICROSECONDS = 5'000'000;

static const struct workspace* get_workspace(const struct explored_run* run)
{
  return &run->exploration->launch->workspace;
}

static char* get_report_directory(const struct explored_run* run)
{
  return g_build_filename(run->scratch_directory, "report", nullptr);
}

static char* get_stderr_path(const struct explored_run* run)
{
  return g_build_filename(run->scratch_directory, "errors", nullptr);
}

static void append_copy(GPtrArray* strings, const char* string)
{
  g_ptr_array_add(strings, g_strdup(string));
}

static GPtrArray* build_server_argv(const struct explored_run* run)
{
  GPtrArray* argv = g_ptr_array_new_with_free_func(g_free);
  for (char** argument = run->exploration->launch->wrapper_argv; argument != nullptr && *argument != nullptr;
       argument++)
    append_copy(argv, *argument);
  char** argument = (char**)run->simulation->argv->pdata;
  /* With mmap, SMPI finds the program's data segment by its real path. In an isolated run, a relative path resolves to
   * the file view. */
  if (g_strv_contains((const char* const*)argument, "--cfg=smpi/privatization:mmap")) {
    append_copy(argv, *argument++);
    g_autofree char* directory = g_get_current_dir();
    g_ptr_array_add(argv, g_build_filename(g_path_is_absolute(*argument) ? "/" : directory, *argument, nullptr));
    argument++;
  }
  for (; strcmp(*argument, "--") != 0; argument++)
    append_copy(argv, *argument);
  /* SMPI's copies of libraries have the same names in every run. */
  g_ptr_array_add(argv, g_strconcat("--cfg=smpi/tmpdir:", run->scratch_directory, nullptr));
  append_copy(argv, "--log=smpi_leaks.thres:critical");
  for (; *argument != nullptr; argument++)
    append_copy(argv, *argument);
  g_ptr_array_add(argv, nullptr);
  return argv;
}

/* Returns the value of ENVIRONMENT_REPLAY: the initial directory, and the launcher's command line for this rank count.
 * The merge adds the schedule. */
static char* format_replay_variable(const struct explored_run* run)
{
  const struct launch_context* launch = run->exploration->launch;
  g_autofree char* current_directory = g_get_current_dir();
  GString* value = g_string_new(nullptr);
  append_shell_argument(value, launch->initial_directory != nullptr ? launch->initial_directory : current_directory);
  append_shell_argument(value, program_invocation_name);
  if (run->simulation->rank_count != 0)
    g_string_append_printf(value, " -np %d", run->simulation->rank_count);
  for (char** argument = launch->config->argv; *argument != nullptr; argument++) {
    if (!g_ptr_array_find(launch->config->exploration_arguments, *argument, nullptr))
      append_shell_argument(value, *argument);
  }
  return g_string_free(value, FALSE);
}

/* A run gets only the settings of the checks. The merge applies the suppressions and writes the reports. */
static char** build_server_environment(const struct explored_run* run)
{
  const struct exploration* exploration = run->exploration;
  struct options options = exploration->options;
  options.suppressions = nullptr;
  g_autoptr(GPtrArray) settings = g_ptr_array_new_with_free_func(g_free);
  options_list_check_settings(&options, settings);
  g_autofree char* report_directory = get_report_directory(run);
  g_ptr_array_add(settings, g_strconcat("collect:", report_directory, nullptr));
  append_copy(settings, "exit-code:0");

  g_autofree char* replay = format_replay_variable(run);
  char** environment = g_environ_unsetenv(g_strdupv(run->simulation->environment), OPTIONS_VARIABLE);
  environment = g_environ_setenv(environment, ENVIRONMENT_REPLAY, replay, TRUE);
  environment = g_environ_setenv(environment, ENVIRONMENT_INHERITED_FILES, exploration->inherited_files, TRUE);
  return preload_apply_to_environment(&exploration->launch->preload, environment, settings);
}

struct fork_client explored_run_start_server(const struct explored_run* run)
{
  struct file_monitor* monitor = run->monitor;
  g_autoptr(GPtrArray) argv = build_server_argv(run);
  char** environment = build_server_environment(run);
  g_autofree char* temporary_directory = monitor != nullptr ? file_monitor_get_temporary_directory(monitor) : nullptr;
  if (temporary_directory != nullptr)
    environment = g_environ_setenv(environment, "TMPDIR", temporary_directory, TRUE);
  return fork_client_start_server(get_workspace(run), (char**)argv->pdata, environment, monitor);
}

static int open_or_exit(const struct explored_run* run, const char* path, int flags)
{
  int descriptor = open(path, flags | O_CLOEXEC, 0600);
  if (descriptor < 0)
    workspace_fatal_error(get_workspace(run), "cannot open %s: %s", path, g_strerror(errno));
  return descriptor;
}

void explored_run_start_process(struct explored_run* run, const struct fork_client* client, struct input_relay* relay)
{
  g_autofree char* report_directory = get_report_directory(run);
  g_autofree char* stderr_path = get_stderr_path(run);
  workspace_remove_path(report_directory);
  bool is_isolated = run->working_directory != nullptr;
  int descriptors[FORK_DESCRIPTOR_COUNT] = {
      [STDOUT_FILENO] = is_isolated ? open_or_exit(run, "/dev/null", O_WRONLY) : dup(STDOUT_FILENO),
      [STDERR_FILENO] = is_isolated ? open_or_exit(run, stderr_path, O_WRONLY | O_CREAT | O_TRUNC) : dup(STDERR_FILENO),
      [FORK_DIRECTORY_INDEX] = open_or_exit(run, is_isolated ? run->working_directory : ".", O_PATH)};
  run->input = input_feed_new(relay, &descriptors[STDIN_FILENO]);
  if (run->input == nullptr)
    workspace_fatal_error(get_workspace(run), "cannot create a pipe for a run: %s", g_strerror(errno));
  if (!fork_client_send_request(client, (struct fork_request){run->schedule, is_isolated}, descriptors))
    workspace_fatal_error(get_workspace(run), "cannot start a run: %s", g_strerror(errno));
  for (int i = 0; i < FORK_DESCRIPTOR_COUNT; i++)
    close(descriptors[i]);
  run->pid = client->server_pid;
  run->start_time = g_get_monotonic_time();
}

double explored_run_get_wall_seconds(const struct explored_run* run)
{
  gint64 wait_time = run->monitor != nullptr ? file_monitor_get_wait_time(run->monitor) : 0;
  return (double)(g_get_monotonic_time() - run->start_time - wait_time) / G_USEC_PER_SEC;
}

static double get_cpu_seconds(const struct explored_run* run)
{
  clockid_t clock = 0;
  struct timespec cpu_time = {};
  if (clock_getcpuclockid(run->pid, &clock) == 0)
    clock_gettime(clock, &cpu_time);
  return (double)cpu_time.tv_sec + (double)cpu_time.tv_nsec * 1e-9;
}

char* explored_run_check_timeout(const struct explored_run* run, double max_seconds)
{
  double wall_seconds = explored_run_get_wall_seconds(run);
  int timeout = run->exploration->launch->config->timeout_seconds;
  if (timeout != 0)
    return wall_seconds > timeout ? g_strdup_printf("it was stopped after %d s", timeout) : nullptr;
  double cpu_timeout = max_seconds == 0 ? INITIAL_CPU_TIMEOUT : MAX(MIN_CPU_TIMEOUT, CPU_TIMEOUT_FACTOR * max_seconds);
  if (get_cpu_seconds(run) < cpu_timeout && wall_seconds < WALL_TIMEOUT_FACTOR * cpu_timeout)
    return nullptr;
  return g_strdup_printf("it exceeded the default timeout, and was stopped after %.0f s; --timeout sets another limit",
                         wall_seconds);
}

void explored_run_stop_process(struct explored_run* run)
{
  if (run->stop_time == 0) {
    run->stop_time = g_get_monotonic_time();
    kill(run->pid, SIGTERM);
  } else if (g_get_monotonic_time() - run->stop_time > GRACE_PERIOD_MICROSECONDS) {
    kill(run->pid, SIGKILL);
  }
}

static struct run_result* read_report(const struct explored_run* run)
{
  g_autofree char* directory = get_report_directory(run);
  g_autoptr(GDir) listing = g_dir_open(directory, 0, nullptr);
  for (const char* name = nullptr; listing != nullptr && (name = g_dir_read_name(listing)) != nullptr;) {
    g_autofree char* path = g_build_filename(directory, name, nullptr);
    struct result* result = g_str_has_suffix(name, ".json") ? json_reader_read_report(path, nullptr) : nullptr;
    if (result != nullptr && !result->is_merge)
      return (struct run_result*)result;
    g_clear_pointer(&result, result_free);
  }
  return nullptr;
}

struct run_result* explored_run_collect_result(struct explored_run* run, int status)
{
  g_clear_pointer(&run->input, input_feed_free);
  struct run_result* result = read_report(run);
  if (result == nullptr)
    return nullptr;
  g_autofree char* directory = g_get_current_dir();
  result->base.directory = g_intern_string(directory);
  result->base.rank_count = MAX(result->base.rank_count, run->simulation->rank_count);
  const char* suppressions = run->exploration->options.suppressions;
  if (suppressions != nullptr)
    g_ptr_array_add(result->launch.settings, g_strconcat("suppressions:", suppressions, nullptr));
  if (!termination_kind_is_abnormal(result->base.end) && WIFEXITED(status) && WEXITSTATUS(status) != 0)
    result->base.exit_status = WEXITSTATUS(status);
  if (result->base.end == END_INTERRUPTED && run->timeout_reason != nullptr) {
    result->base.cause = "time limit";
    result->base.reason = run->timeout_reason;
  } else if (g_strcmp0(result->base.cause, CAUSE_NO_REPORT) == 0 && run->stop_time == 0 && WIFSIGNALED(status)) {
    result->base.end = END_CRASH;
    result->base.cause = g_strsignal(WTERMSIG(status));
    result->base.reason = "it terminated before it wrote its report";
  }
  run_result_drop_plot_data(result);
  return result;
}

char* explored_run_read_stderr(const struct explored_run* run)
{
  g_autofree char* path = get_stderr_path(run);
  char* content = nullptr;
  return run->working_directory != nullptr && g_file_get_contents(path, &content, nullptr, nullptr) ? content : nullptr;
}
