/* Unwinds one frame by interpreting the unwind tables. This is slow; runtime/stacktrace/unwind.h reduces the result to
 * a rule. */
#ifndef SMPI_LEAKS_ARCH_STEP_H
#define SMPI_LEAKS_ARCH_STEP_H

#include "common/processor/processor.h"

struct frame_step {
  struct registers caller;
  uintptr_t fp_location; /* the address at which the caller's fp is saved, or 0 */
  uintptr_t pc_location; /* the expected address of the return address, or 0 if it is in a register */
  bool has_caller;
  bool is_outermost; /* the tables define no caller, as at the start of a thread */
};

/* Whether the tables cover the return address `pc`. Without them, a step may be heuristic. */
bool step_has_tables(uintptr_t pc);

struct frame_step step_unwind_frame(const struct registers* registers);

/* Call after a library is unloaded, since another one may be loaded at its address. */
void step_invalidate_addresses(void);

#endif
