/* Finds the rules whose patterns match a string, without trying every rule. Rules of the form ^text$ are indexed by
 * that text. Any other is indexed by its longest literal substring, and is tried only on strings that contain it. */
#ifndef SMPI_LEAKS_SUPPRESSIONS_RULE_MATCHER_H
#define SMPI_LEAKS_SUPPRESSIONS_RULE_MATCHER_H

#include "report/suppressions/rules.h"

struct rule_matcher;

struct rule_matcher* rule_matcher_new(GPtrArray* rules);
void rule_matcher_free(struct rule_matcher* matcher);
GPtrArray* rule_matcher_get_rules(const struct rule_matcher* matcher);

/* Returns the indexes of the rules that match `text`, as guint: first those of the form ^text$, then the others, each
 * in file order. `text` must be interned. */
const GArray* rule_matcher_find_rules(struct rule_matcher* matcher, const char* text);

#endif
