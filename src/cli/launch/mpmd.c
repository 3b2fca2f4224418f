#include "cli/launch/mpmd.h"

#include "common/errors.h"

#include <string.h>

void mpmd_reject_separator(const char* program, char** arguments)
{
  for (; *arguments != nullptr && strcmp(*arguments, "--") != 0; arguments++) {
    if (strcmp(*arguments, ":") == 0)
      fatal_error("cannot run a second program after '%s :': SMPI runs one program on all ranks (if ':' is an "
                  "argument, put '--' before it)",
                  program);
  }
}
