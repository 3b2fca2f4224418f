/* The epochs that one rank has open on one window. */
#ifndef SMPI_LEAKS_RMA_EPOCHS_H
#define SMPI_LEAKS_RMA_EPOCHS_H

#include "runtime/state/call_context.h"

enum epoch_type { EPOCH_LOCK, EPOCH_LOCK_ALL, EPOCH_START, EPOCH_POST, EPOCH_TYPE_COUNT };

/* Must be zero-initialized. Each epoch is identified by the stack of the call that opened it. */
struct epochs {
  stack_id stacks[EPOCH_TYPE_COUNT]; /* by type, except for EPOCH_LOCK */
  GHashTable* locks;                 /* by target comm rank; nullptr until the first lock */
};

/* Returns the open epoch inside which an epoch of `type` is erroneous, or 0. `target_comm_rank` applies only to
 * EPOCH_LOCK. */
stack_id epochs_find_conflicting(const struct epochs* epochs, enum epoch_type type, int target_comm_rank);

/* Returns any open access epoch, or 0. */
stack_id epochs_find_access_epoch(const struct epochs* epochs);

/* Returns whether a lock or MPI_Win_start epoch covers `target_comm_rank`, so that a transfer to it needs no fence. */
bool epochs_has_access_to_target(const struct epochs* epochs, int target_comm_rank);

void epochs_add(struct epochs* epochs, enum epoch_type type, int target_comm_rank, stack_id stack);
void epochs_remove(struct epochs* epochs, enum epoch_type type, int target_comm_rank);

/* Removes all epochs, and frees their memory. */
void epochs_clear(struct epochs* epochs);

/* Reports each epoch that is still open at the call `context`, and clears `epochs`. */
void epochs_report_open(struct epochs* epochs, struct call_context* context);

/* Reports an epoch that is opened inside another. The finding is printed immediately, since SMPI may hang in the call.
 */
void epochs_report_nested(const struct call_context* context, stack_id inner_stack, stack_id enclosing_stack);

/* Reports an epoch or a transfer that is still open at the call `context`. */
void epochs_report_unclosed(struct call_context* context, stack_id opening_stack, const char* description,
                            const char* fix);

#endif
