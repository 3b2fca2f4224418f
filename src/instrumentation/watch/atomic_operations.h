/* GCC turns each atomic operation of watched code into a call, which must perform the operation. All use the strongest
 * memory order, so the memory order parameters are omitted. */
#ifndef SMPI_LEAKS_WATCH_ATOMIC_OPERATIONS_H
#define SMPI_LEAKS_WATCH_ATOMIC_OPERATIONS_H

#include "instrumentation/watch/accesses.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be parenthesized */
#define ATOMIC_UPDATE(bits, type, name, builtin)                                                                       \
  ENTRY_POINT(type, __tsan_atomic##bits##_##name, volatile type* address, type value)                                  \
  {                                                                                                                    \
    forward_access(address, sizeof(type), ACCESS_STORE);                                                               \
    return builtin(address, value, __ATOMIC_SEQ_CST);                                                                  \
  }

/* A failed exchange is only a load. */
#define ATOMIC_COMPARE_EXCHANGE(bits, type, strength)                                                                  \
  ENTRY_POINT(bool, __tsan_atomic##bits##_compare_exchange_##strength, volatile type* address, type* expected,         \
              type value)                                                                                              \
  {                                                                                                                    \
    bool has_stored =                                                                                                  \
        __atomic_compare_exchange_n(address, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);              \
    forward_access(address, sizeof(type), has_stored ? ACCESS_STORE : ACCESS_LOAD);                                    \
    return has_stored;                                                                                                 \
  }

#define ATOMIC_OPERATIONS(bits, type)                                                                                  \
  ENTRY_POINT(type, __tsan_atomic##bits##_load, const volatile type* address)                                          \
  {                                                                                                                    \
    forward_access(address, sizeof(type), ACCESS_LOAD);                                                                \
    return __atomic_load_n(address, __ATOMIC_SEQ_CST);                                                                 \
  }                                                                                                                    \
  ENTRY_POINT(void, __tsan_atomic##bits##_store, volatile type* address, type value)                                   \
  {                                                                                                                    \
    forward_access(address, sizeof(type), ACCESS_STORE);                                                               \
    __atomic_store_n(address, value, __ATOMIC_SEQ_CST);                                                                \
  }                                                                                                                    \
  ATOMIC_UPDATE(bits, type, exchange, __atomic_exchange_n)                                                             \
  ATOMIC_UPDATE(bits, type, fetch_add, __atomic_fetch_add)                                                             \
  ATOMIC_UPDATE(bits, type, fetch_sub, __atomic_fetch_sub)                                                             \
  ATOMIC_UPDATE(bits, type, fetch_and, __atomic_fetch_and)                                                             \
  ATOMIC_UPDATE(bits, type, fetch_or, __atomic_fetch_or)                                                               \
  ATOMIC_UPDATE(bits, type, fetch_xor, __atomic_fetch_xor)                                                             \
  ATOMIC_UPDATE(bits, type, fetch_nand, __atomic_fetch_nand)                                                           \
  ATOMIC_COMPARE_EXCHANGE(bits, type, strong)                                                                          \
  ATOMIC_COMPARE_EXCHANGE(bits, type, weak)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
