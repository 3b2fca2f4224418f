/* Applies suppression rules to findings. */
#ifndef SMPI_LEAKS_SUPPRESSIONS_SUPPRESSION_H
#define SMPI_LEAKS_SUPPRESSIONS_SUPPRESSION_H

#include "report/model/run_result.h"
#include "report/suppressions/rule_matcher.h"

/* Moves the items that `rules` cover from `list` to `covered`, and returns their number. Resets and sets `covered` of
 * each rule. */
uint64_t suppression_apply_rules(GPtrArray* rules, GPtrArray* list, GPtrArray* covered);

/* Like suppression_apply_rules, but adds to the rules' totals, and the items already in `covered` count against max=
 * first. So a rule that is given to both a run and its merge has only one quota. */
void suppression_reapply_rules(struct rule_matcher* matcher, GPtrArray* list, GPtrArray* covered);

/* Whether a rule would cover the first item of `finding`, whose trace must be resolved. */
bool suppression_is_covered(struct rule_matcher* matcher, const struct finding* finding);

/* Takes ownership of `findings`, a result of finding_set_to_list, applies `rules` to them, and stores them in `run`. */
void suppression_set_run_findings(struct run_result* run, GPtrArray* findings, GPtrArray* rules);

#endif
