/* The result of one run, as plain data. */
#ifndef SMPI_LEAKS_MODEL_RUN_RESULT_H
#define SMPI_LEAKS_MODEL_RUN_RESULT_H

#include "report/model/finding_set.h"
#include "report/model/instance.h"
#include "report/model/result.h"
#include "report/model/timeline.h"

struct heap_usage {
  uint64_t bytes;
  uint64_t calls;
  uint64_t folded_bytes; /* in allocations that SMPI shares between the ranks */
  uint64_t folded_calls;
  uint64_t largest; /* the size of the largest allocation */
  uint64_t largest_calls;
  const struct trace* largest_trace;
  uint64_t unlisted_blocks; /* the unfreed ones that are reachable, unless those are findings */
  uint64_t unlisted_bytes;
};

/* The data that is needed to repeat a run. */
struct launch {
  GPtrArray* argv;       /* of the smpi-leaks or smpirun that started the run; empty if unknown */
  const char* directory; /* the working directory of that command */
  GPtrArray* settings;   /* the options of the checks, from all sources */
};

struct run_result {
  struct result base;
  GPtrArray* command; /* the program and its arguments */
  struct launch launch;
  GArray* instances; /* struct instance; empty in the report of a run under smpirun */
  int schedule;
  double time;

  GArray* unfinished_ranks;              /* per-rank counts: still running when another rank exited the process */
  GArray* unfinalized_ranks;             /* per-rank counts: terminated without MPI_Finalize */
  uint64_t unchecked_counts[KIND_COUNT]; /* live handles and messages in flight for which the leak check was skipped */

  uint32_t (*peaks)[HANDLE_KIND_COUNT]; /* by rank, or nullptr; owned */
  struct timeline* timeline;            /* nullptr unless a report needs it; owned */
  struct heap_usage* heap;              /* nullptr unless the heap is checked */

  /* Set if the run was read from a file. */
  const char* file;
  const char* id;     /* identifies that file, also within a merged report */
  const char* replay; /* a shell command that repeats the run; nullptr unless the run is part of a merge */
};

void run_result_init(struct run_result* run);
void run_result_destroy(struct run_result* run);

/* Destroys and frees a struct run_result that was allocated with g_malloc. */
void run_result_free(gpointer run);

/* Frees `peaks` and `timeline`, which are large, and which a merge does not report. */
void run_result_drop_plot_data(struct run_result* run);

/* Returns nullptr if `result` is a merge. */
static inline const struct run_result* result_cast_to_run(const struct result* result)
{
  return result->is_merge ? nullptr : (const struct run_result*)result;
}

#endif
