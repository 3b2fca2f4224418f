/* Validates one-sided calls against the epochs that the calling rank has open. Each check returns an error code. */
#ifndef SMPI_LEAKS_RMA_EPOCH_RULES_H
#define SMPI_LEAKS_RMA_EPOCH_RULES_H

#include "runtime/objects/window.h"

/* Whether MPI_Win_lock or MPI_Win_lock_all covers `target_rank`. */
bool epoch_rules_is_target_locked(const struct window* window, int target_rank);

/* `target_rank` must be a member or MPI_PROC_NULL. */
int epoch_rules_check_rank(const struct window* window, int target_rank);

/* `assertions` may contain only the bits of `allowed_assertions`. */
int epoch_rules_check_assertions(int assertions, int allowed_assertions);

/* The epoch of a fence does not count, since only a transfer opens it. */
int epoch_rules_check_no_access_epoch(const struct window* window);
int epoch_rules_check_no_exposure_epoch(const struct window* window);

/* An access epoch must cover the member `target_rank`. */
int epoch_rules_check_access(const struct window* window, int target_rank);

#endif
