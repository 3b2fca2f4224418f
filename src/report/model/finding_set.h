/* Groups items into findings. */
#ifndef SMPI_LEAKS_MODEL_FINDING_SET_H
#define SMPI_LEAKS_MODEL_FINDING_SET_H

#include "report/model/finding.h"

/* A growing set of findings. Its traces need not be resolved before finding_set_to_list. */
struct finding_set;

struct finding_set* finding_set_new(void);

/* Required if rules will be applied to the findings. Call it before adding an item. */
void finding_set_track_newest_items(struct finding_set* set);

struct finding* finding_set_add_item(struct finding_set* set, enum kind kind, const struct trace* trace,
                                     const struct item* item, uint64_t count);

/* Frees `set`. Returns its findings, largest first, and joins those whose frames are all equal. */
GPtrArray* finding_set_to_list(struct finding_set* set);

/* Joins the findings that differ only in hidden frames. Rules match those frames, so apply the rules first. */
void findings_join_variants(GPtrArray* list);

/* Undoes findings_join_variants. */
void findings_split_variants(GPtrArray* list);

#endif
