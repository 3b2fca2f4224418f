/* Describes the event that terminates a run. */
#ifndef SMPI_LEAKS_LIFECYCLE_TERMINATION_INFO_H
#define SMPI_LEAKS_LIFECYCLE_TERMINATION_INFO_H

#include "runtime/state/call_context.h"

enum termination_reason {
  TERMINATION_SIMULATION_END,
  TERMINATION_PROCESS_EXIT, /* for example by Fortran's STOP */
  TERMINATION_DEADLOCK,
  TERMINATION_ABORT,
  TERMINATION_CRASH,
  TERMINATION_INTERRUPT
};

struct termination_info {
  enum termination_reason reason;
  const char* cause;            /* the name of the call or signal, or nullptr */
  struct registers registers;   /* of the code that terminated the run */
  int world_rank;               /* the rank that ran that code, or NO_RANK */
  const char* error_class;      /* of a fatal MPI error, or nullptr */
  const char* explanation;      /* or nullptr */
  const char* unsupported_call; /* or nullptr */
  bool is_failed_receive;       /* the error concerns a message that has arrived */
};

static inline bool termination_is_normal(const struct termination_info* info)
{
  return info->reason == TERMINATION_SIMULATION_END || info->reason == TERMINATION_PROCESS_EXIT;
}

#endif
