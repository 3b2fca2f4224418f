/* Branch prediction hints. GCC 12 loses the hint of GLib's G_LIKELY. */
#ifndef SMPI_LEAKS_COMMON_BRANCH_HINTS_H
#define SMPI_LEAKS_COMMON_BRANCH_HINTS_H

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#endif
