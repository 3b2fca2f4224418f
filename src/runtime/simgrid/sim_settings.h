/* SimGrid's options that affect the module. */
#ifndef SMPI_LEAKS_SIMGRID_SIM_SETTINGS_H
#define SMPI_LEAKS_SIMGRID_SIM_SETTINGS_H

#include <stddef.h>

enum privatization { PRIVATIZATION_NONE, PRIVATIZATION_MMAP, PRIVATIZATION_DLOPEN };

struct sim_settings {
  enum privatization privatization;
  bool is_custom_simulator; /* the process is not smpimain, and starts its SMPI instances itself */
  bool simulates_computation;
  bool are_errors_fatal; /* by default, on communicators and windows */
  bool displays_allocations;
  bool keeps_temporary_files;
  bool folds_large_blocks; /* smpi/auto-shared-malloc-thresh applies to malloc */
  bool is_pedantic;
  size_t stack_bytes;       /* of a rank */
  int list_leaks;           /* -1 when not given */
  bool has_eager_sends;     /* smpi/async-small-thresh is set */
  bool observes_wait_order; /* a trace or smpi/or depends on the order in which a call finishes its transfers */
  bool grows_poll_times;    /* consecutive failed tests take longer */
  double test_seconds;
  double probe_seconds;
};

extern struct sim_settings sim_settings;

/* Reads the settings, rejects an unsupported configuration with a fatal error, and disables SimGrid's own leak report
 * and its malloc accounting. */
void sim_settings_init(bool is_custom_simulator);

/* Sets smpi/privatize-libs to `libraries`, a list that is separated by semicolons. */
void sim_settings_set_privatized_libraries(const char* libraries);

#endif
