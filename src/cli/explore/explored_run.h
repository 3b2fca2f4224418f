/* One run of an exploration, from its start to its result. The first run uses the real files and the launcher's output
 * streams. Every other run is isolated: it has a file view, and its output is not shown. */
#ifndef SMPI_LEAKS_CLI_EXPLORED_RUN_H
#define SMPI_LEAKS_CLI_EXPLORED_RUN_H

#include "cli/explore/fork_client.h"
#include "cli/explore/input_relay.h"
#include "cli/support/launch_context.h"
#include "cli/support/simulation.h"
#include "common/options/options.h"
#include "report/model/run_result.h"

/* The parameters that all runs share. */
struct exploration {
  const struct launch_context* launch;
  const GArray* simulations; /* struct simulation, one for each rank count */
  struct options options;
  char* inherited_files; /* from inherited_files_list */
  bool inherits_writable_file;
};

struct explored_run {
  const struct exploration* exploration;
  const struct simulation* simulation;
  int schedule;
  const char* scratch_directory; /* no concurrent run uses it */
  const char* working_directory; /* in the file view; nullptr for the first run */
  struct file_monitor* monitor;  /* of its server, or nullptr */

  GPid pid; /* the server's, until the server has reported the fork */
  struct input_feed* input;
  gint64 start_time;    /* monotonic, in microseconds */
  gint64 stop_time;     /* when SIGTERM was sent, or 0 */
  char* timeout_reason; /* nullptr unless it has exceeded its timeout */
};

/* Starts a server for `run`, and for later runs with the same simulation and scratch directory. */
struct fork_client explored_run_start_server(const struct explored_run* run);

/* Requires the members before `pid` to be set. The run reads its standard input from `relay`. */
void explored_run_start_process(struct explored_run* run, const struct fork_client* client, struct input_relay* relay);

/* Excludes the time for which the run has waited for its monitor. */
double explored_run_get_wall_seconds(const struct explored_run* run);

/* Returns a message if `run` has exceeded its timeout, else nullptr. `max_seconds` is the wall time of the longest run
 * of the same simulation that has terminated normally, or 0. */
char* explored_run_check_timeout(const struct explored_run* run, double max_seconds);

/* The first call sends SIGTERM, on which the run reports its ranks' positions. A call after a grace period sends
 * SIGKILL. */
void explored_run_stop_process(struct explored_run* run);

/* Returns the result of a run that has terminated with the wait status `status`; nullptr if it wrote no report. */
struct run_result* explored_run_collect_result(struct explored_run* run, int status);

/* Returns the captured standard error of an isolated run, or nullptr. */
char* explored_run_read_stderr(const struct explored_run* run);

#endif
