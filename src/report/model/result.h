/* The data that a run and a merge of runs have in common: the termination and the findings. It is the first member of
 * struct run_result and of struct merged_result. Every report is written from one of those alone, and the JSON report
 * stores all of it. */
#ifndef SMPI_LEAKS_MODEL_RESULT_H
#define SMPI_LEAKS_MODEL_RESULT_H

#include "report/model/finding.h"
#include "report/model/rank_position.h"

enum termination_kind {
  END_FINALIZED,
  END_NO_FINALIZE,
  END_DEADLOCK,
  END_ABORT,
  END_CRASH,
  END_INTERRUPTED,
  END_COUNT
};

/* The values of the JSON field `end`. */
extern const char* const termination_kind_names[END_COUNT];

/* Whether the program terminated before it could free its resources. */
static inline bool termination_kind_is_abnormal(enum termination_kind end)
{
  return end != END_FINALIZED && end != END_NO_FINALIZE;
}

/* `rank` has more live handles than a real MPI allows. */
struct limit_violation {
  const char* what;
  uint32_t limit;
  int rank;
  struct finding* largest_source; /* the stack that created the largest number of them */
};

/* In a deadlock, `rank` waits for `awaited_rank`. */
struct wait_dependency {
  int rank;
  int awaited_rank;
};

/* A result owns its lists, its findings, its positions and what it has adopted, but no strings. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): one instance for each report, grouped by topic */
struct result {
  bool is_merge;
  const char* directory; /* the initial working directory */
  int rank_count;
  bool is_watched; /* some of the code was built with the watch on loads and stores */

  enum termination_kind end;
  const char* cause;            /* the call or signal that terminated the run, or nullptr */
  const char* error_class;      /* of a fatal MPI error, or nullptr */
  const char* reason;           /* a sentence that explains the termination, or nullptr */
  GPtrArray* unsupported_calls; /* names: the one that ended the run, then the others that the program imports */
  bool is_mpi_initialized;
  GPtrArray* positions; /* struct rank_position, after an abnormal termination */
  GArray* dependencies; /* struct wait_dependency, by rank; known on schedules above 0 */
  int exit_status;      /* of a normal termination */

  GPtrArray* findings;
  GPtrArray* suppressed_findings;
  uint64_t unlisted_suppressed_count; /* items that `suppressed_findings` does not count; release 1.0.0 lists none */
  GPtrArray* rules;
  const char* rules_path;

  GPtrArray* limit_violations; /* struct limit_violation */
  GPtrArray* remarks;          /* strings: why the report is incomplete */
  bool has_unreadable_object;

  GArray* adopted; /* see result_adopt_allocation */
};

/* For the two derived types. */
void result_init(struct result* result);
void result_destroy(struct result* result);

/* Makes result_destroy call `destroy` on `allocation`, unless that is nullptr. Returns `allocation`. */
void* result_adopt_allocation(struct result* result, void* allocation, GDestroyNotify destroy);

uint64_t result_get_suppressed_count(const struct result* result);

/* Whether the program terminated normally without calling MPI_Init, as a serial test does. */
bool result_is_unchecked(const struct result* result);

/* Whether a checked run did not end with MPI_Finalize. */
bool result_has_failed_termination(const struct result* result);

/* Whether `result` has a finding, a failed termination, or a nonzero exit status. */
bool result_is_failure(const struct result* result);

#endif
