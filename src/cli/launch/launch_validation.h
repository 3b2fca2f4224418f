/* Rejects an invalid launch before any file is created or deleted. */
#ifndef SMPI_LEAKS_CLI_LAUNCH_VALIDATION_H
#define SMPI_LEAKS_CLI_LAUNCH_VALIDATION_H

#include "cli/support/launch_config.h"
#include "common/options/options.h"

enum program_kind {
  PROGRAM_SMPI,      /* a program that smpimain loads, or its sources */
  PROGRAM_SIMULATOR, /* see program_is_simulator */
  PROGRAM_NON_MPI,   /* see program_is_non_mpi */
};

/* Returns the kind of `path`, which is the program or the first source of `config`. Parses the module's settings into
 * `options`, and -wrapper, if given, into `wrapper_argv`. Invalid input is a fatal error. */
enum program_kind validate_launch(const struct launch_config* config, const char* path, struct options* options,
                                  char*** wrapper_argv);

#endif
