#include "instrumentation/watch/atomic_operations.h"

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-non-const-parameter): GCC chooses these signatures */
ATOMIC_OPERATIONS(8, uint8_t)
ATOMIC_OPERATIONS(16, uint16_t)
ATOMIC_OPERATIONS(32, uint32_t)
ATOMIC_OPERATIONS(64, uint64_t)

ENTRY_POINT(void, __tsan_atomic_thread_fence, void)
{
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

ENTRY_POINT(void, __tsan_atomic_signal_fence, void)
{
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}
/* NOLINTEND(bugprone-reserved-identifier, readability-non-const-parameter) */
