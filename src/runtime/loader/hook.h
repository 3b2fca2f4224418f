/* Describes one imported function or variable that the module intercepts. */
#ifndef SMPI_LEAKS_LOADER_HOOK_H
#define SMPI_LEAKS_LOADER_HOOK_H

#include "common/processor/processor.h"
#include "runtime/loader/objects.h"

typedef void (*function)(void);

/* An integer or pointer argument. Both use the same registers, and no hooked function takes another type. */
typedef uintptr_t machine_word;

struct hook {
  const char* symbol;
  function* original;                /* receives the original address, or nullptr if no object defines `symbol` */
  function replacements[3];          /* indexed by the caller's enum object_role; nullptr keeps the original */
  const char* exempt_library_prefix; /* libraries with this name prefix keep the original; may be nullptr */
};

#endif
