/* The entry point that each watched object calls when it is loaded. */
#include "runtime/checks/access/accesses.h"
#include "runtime/checks/access/library_calls.h"
#include "runtime/checks/access/shadow_memory.h"

const struct watch_interface* smpi_leaks_watch_interface_1(void)
{
  static struct watch_interface interface = {.on_access = accesses_check_instrumented,
                                             .on_library_call = library_calls_check};
  if (!shadow_memory_is_enabled())
    shadow_memory_init();
  interface.shadow = shadow_memory.tables;
  return &interface;
}
