/* The runtime is linked into each watched program or library, and forwards its accesses to the module if that is
 * loaded. */
#ifndef SMPI_LEAKS_WATCH_ACCESSES_H
#define SMPI_LEAKS_WATCH_ACCESSES_H

#include "common/watch/watch_interface.h"

/* Only compiler-generated code calls the entry points, so no header declares them. */
#define ENTRY_POINT(type, name, ...)                                                                                   \
  type name(__VA_ARGS__);                                                                                              \
  type name(__VA_ARGS__)

extern access_handler* smpi_leaks_on_access;

/* Inlined into the entry point, from whose frame the module finds the program's source line. */
[[gnu::always_inline]] static inline void forward_access(const volatile void* address, size_t size,
                                                         enum access_kind kind)
{
  if (smpi_leaks_on_access != nullptr)
    smpi_leaks_on_access((uintptr_t)address, size, kind, THIS_FRAME);
  __asm__ volatile(""); /* no tail call: the frame must stay valid during the handler */
}

#endif
