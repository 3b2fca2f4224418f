/* Checks the target bytes of a one-sided transfer against the memory that the target exposes. */
#ifndef SMPI_LEAKS_RMA_TARGET_RANGES_H
#define SMPI_LEAKS_RMA_TARGET_RANGES_H

#include "runtime/objects/window.h"
#include "runtime/state/bytes/byte_set.h"
#include "runtime/state/call_context.h"

/* Reports a buffer-overrun and returns false if `bytes`, which are relative to `displacement`, are not all inside the
 * memory of the member `target_comm_rank`. */
bool target_ranges_check_access(const struct window_group* group, struct call_context* context, int target_comm_rank,
                                int64_t displacement, const struct byte_set* bytes);

#endif
