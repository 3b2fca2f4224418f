/* The options, the suppression rules and the findings of this run. A check adds each item to one finding set, which the
 * final report consumes. A fault that may crash SMPI is also printed when it is detected. */
#ifndef SMPI_LEAKS_STATE_RUN_STATE_H
#define SMPI_LEAKS_STATE_RUN_STATE_H

#include "common/options/options.h"
#include "report/model/run_result.h"
#include "runtime/symbols/traces.h"

struct run_state {
  struct options options;
  bool is_unchecked; /* the program runs under plain smpirun, so only the cause of a failure is reported */
  GPtrArray* rules;
  struct finding_set* findings;
  uint64_t serial;              /* the latest serial number; serial numbers order the items of all checks */
  struct rule_matcher* matcher; /* for `rules`; nullptr until a finding is printed during the run */
};

extern struct run_state this_run;

/* `this_run.options` and `this_run.rules` must be set. The caller retains ownership of both. */
void run_state_init(void);

/* A caller that has consumed `this_run.findings` must have set it to nullptr. */
void run_state_destroy(void);

/* Adds `count` items like `item` to the finding of `kind` and `stack`, and returns that finding. */
struct finding* run_state_add_finding(enum kind kind, stack_id stack, const struct item* item, uint64_t count);

/* Adds `item`, for a fault that may crash SMPI. The first item of each finding is printed at once, unless a rule
 * suppresses it. */
void run_state_add_and_print_finding(enum kind kind, stack_id stack, const struct item* item);

void run_state_print_limit_violation(const struct limit_violation* violation);

#endif
