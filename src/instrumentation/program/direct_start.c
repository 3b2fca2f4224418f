/* Linked into each MPI program. SMPI needs a shared object, but test suites also run their programs without mpiexec.
 * With this file such a shared object can be executed, and then starts the launcher on itself. */
#include "common/options/environment.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

/* The compiler wrapper defines the first, and links the C library's start-up code for the second. */
extern const char smpi_leaks_launcher[];
extern const char _start[] __attribute__((visibility("hidden"))); /* NOLINT(bugprone-reserved-identifier) */

/* The linker emits .interp only for executables. */
[[gnu::used, gnu::section(".interp")]] const char smpi_leaks_loader[] = DYNAMIC_LOADER;

static void start_launcher(int argc, char** argv)
{
  if (getauxval(AT_ENTRY) != (unsigned long)_start) /* SMPI has loaded it */
    return;
  char** command = calloc((size_t)argc + 3, sizeof *command);
  if (command != nullptr) {
    memcpy(command + 2, argv, (size_t)argc * sizeof *command);
    command[0] = (char*)smpi_leaks_launcher;
    command[1] = DIRECT_START_FLAG;
    command[2] = (char*)getauxval(AT_EXECFN);
    execv(command[0], command);
  }
  fprintf(stderr, "smpi-leaks: cannot run %s: %s\n", smpi_leaks_launcher, strerror(errno));
  _exit(2);
}

/* glibc passes it argc and argv. Its priority makes it run before the program's own constructors. */
[[gnu::used, gnu::section(".init_array.00001")]] static void (*const initializer)(int, char**) = start_launcher;
