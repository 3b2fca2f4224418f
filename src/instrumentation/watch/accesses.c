#include "instrumentation/watch/accesses.h"

#pragma weak smpi_leaks_watch_interface_1

/* The assembler macros read these. Without the module, every address maps to shadow bytes that stay 0. */
static const uint8_t empty_shadow_memory[2];
const uint8_t* smpi_leaks_load_marks = empty_shadow_memory;
const uint8_t* smpi_leaks_store_marks = empty_shadow_memory;
uint32_t smpi_leaks_mark_mask;
access_handler* smpi_leaks_on_access;
library_call_handler* smpi_leaks_on_library_call;

/* NOLINTBEGIN(bugprone-reserved-identifier): GCC chooses these names */

/* Runs before the constructors of each watched source. */
ENTRY_POINT(void, __tsan_init, void)
{
  if (smpi_leaks_watch_interface_1 == nullptr)
    return;
  const struct watch_interface* interface = smpi_leaks_watch_interface_1();
  smpi_leaks_on_access = interface->on_access;
  smpi_leaks_on_library_call = interface->on_library_call;
  smpi_leaks_load_marks = interface->shadow.load_counts;
  smpi_leaks_store_marks = interface->shadow.store_counts;
  smpi_leaks_mark_mask = interface->shadow.mask;
}

#define DEFINE_ACCESS(name, size, kind)                                                                                \
  ENTRY_POINT(void, name, const void* address)                                                                         \
  {                                                                                                                    \
    forward_access(address, size, kind);                                                                               \
  }
#define DEFINE_SCALAR_ACCESSES(size)                                                                                   \
  DEFINE_ACCESS(__tsan_read##size, size, ACCESS_LOAD)                                                                  \
  DEFINE_ACCESS(__tsan_write##size, size, ACCESS_STORE)                                                                \
  DEFINE_ACCESS(smpi_leaks_optimised_read##size, size, ACCESS_OPTIMISED_LOAD)

DEFINE_SCALAR_ACCESSES(1)
DEFINE_SCALAR_ACCESSES(2)
DEFINE_SCALAR_ACCESSES(4)
DEFINE_SCALAR_ACCESSES(8)
DEFINE_ACCESS(__tsan_read16, 16, ACCESS_LOAD)
DEFINE_ACCESS(__tsan_write16, 16, ACCESS_STORE)
DEFINE_ACCESS(__tsan_vptr_update, sizeof(void*), ACCESS_STORE)

ENTRY_POINT(void, __tsan_read_range, const void* address, size_t size)
{
  forward_access(address, size, ACCESS_LOAD);
}

ENTRY_POINT(void, __tsan_write_range, const void* address, size_t size)
{
  forward_access(address, size, ACCESS_STORE);
}

/* From GCC 14 on, the C++ library detects instrumented code, and describes its locks to ThreadSanitizer. */
#define DEFINE_NO_OP(name)                                                                                             \
  ENTRY_POINT(void, name, void) {}

DEFINE_NO_OP(__tsan_mutex_destroy)
DEFINE_NO_OP(__tsan_mutex_pre_lock)
DEFINE_NO_OP(__tsan_mutex_post_lock)
DEFINE_NO_OP(__tsan_mutex_pre_unlock)
DEFINE_NO_OP(__tsan_mutex_post_unlock)
DEFINE_NO_OP(__tsan_mutex_pre_signal)
DEFINE_NO_OP(__tsan_mutex_post_signal)

/* NOLINTEND(bugprone-reserved-identifier) */
