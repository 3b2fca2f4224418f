/* These need libatomic. As a separate archive member, they add it only to the programs that use them. */
#include "instrumentation/watch/atomic_operations.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier, readability-non-const-parameter): GCC chooses these signatures */
ATOMIC_OPERATIONS(128, __uint128_t)
