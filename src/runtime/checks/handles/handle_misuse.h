/* Reports double frees, uses after free and invalid frees. */
#ifndef SMPI_LEAKS_HANDLES_HANDLE_MISUSE_H
#define SMPI_LEAKS_HANDLES_HANDLE_MISUSE_H

#include "runtime/checks/handles/handle_table.h"
#include "runtime/state/call_context.h"

/* Checks `argument`, a handle of `kind` that has no usable slot. `freed_id` is its slot in state SLOT_FREED, or 0.
 * Returns true if it reported a finding of `finding_kind`, which is KIND_DOUBLE_FREE or KIND_USE_AFTER_FREE. */
bool handle_misuse_check_stale_handle(struct call_context* context, enum kind finding_kind, enum kind kind,
                                      struct handle_argument argument, slot_id freed_id);

void handle_misuse_report_predefined_free(struct call_context* context, enum kind kind);

/* `description` and `fix` must remain valid until the final report. `allocation_stack` is the call that allocated the
 * memory, or 0. */
void handle_misuse_report_invalid_free(struct call_context* context, const char* description, const char* fix,
                                       stack_id allocation_stack);

#endif
