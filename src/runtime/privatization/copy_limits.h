/* Checks the copies that are selected in libraries_get_all() against the resource limits of the process. */
#ifndef SMPI_LEAKS_PRIVATIZATION_COPY_LIMITS_H
#define SMPI_LEAKS_PRIVATIZATION_COPY_LIMITS_H

#include <stddef.h>

/* Returns the reason why copies for `rank_count` ranks would fail to load, or nullptr. The caller frees it. */
char* copy_limits_find_violation(size_t rank_count);

/* Whether the copies for `rank_count` ranks are small enough for each to include its debug information. */
bool copy_limits_can_keep_debug_info(size_t rank_count);

#endif
