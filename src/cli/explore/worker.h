/* Executes runs of an exploration one after another. A worker keeps its fork server and file monitor for as long as its
 * runs have the same simulation. Worker 0 executes only the first run; the others execute the isolated runs. */
#ifndef SMPI_LEAKS_CLI_WORKER_H
#define SMPI_LEAKS_CLI_WORKER_H

#include "cli/explore/explored_run.h"

struct worker {
  const struct exploration* exploration;
  guint index;
  bool needs_monitor; /* false if the exploration executes only one run */

  struct fork_client client;
  struct file_monitor* monitor; /* of the server, or nullptr */
  char* scratch_directory;      /* nullptr until its first run starts */
  char* working_directory;
  struct explored_run run; /* the current or the last one */
  bool is_busy;
};

void worker_init(struct worker* worker, const struct exploration* exploration, guint index, bool needs_monitor);

/* Waits for the server to exit, so the run must have terminated or been killed. */
void worker_destroy(struct worker* worker);

/* Requires an idle worker. Its client's socket then delivers the status of the run. */
void worker_start_run(struct worker* worker, const struct simulation* simulation, int schedule,
                      struct input_relay* relay);

/* Whether its run waits for file_monitor_allow_writes. */
bool worker_is_suspended(const struct worker* worker);

/* Whether it is busy and not suspended. */
bool worker_is_running(const struct worker* worker);

/* Returns why a file access of its run was denied, or nullptr. */
const char* worker_get_denial(const struct worker* worker);

#endif
