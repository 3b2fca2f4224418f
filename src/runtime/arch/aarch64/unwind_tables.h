/* Reads from .eh_frame the canonical frame address and the locations of the saved x29 and x30. */
#ifndef SMPI_LEAKS_AARCH64_UNWIND_TABLES_H
#define SMPI_LEAKS_AARCH64_UNWIND_TABLES_H

#include "common/processor/processor.h"

struct saved_register {
  enum { SAVED_IN_REGISTER, SAVED_IN_FRAME, SAVED_UNKNOWN } kind;
  int64_t offset; /* from the caller's stack pointer */
};

struct frame_layout {
  uint64_t base; /* the caller's stack pointer is this register plus `size`; UINT64_MAX for an expression */
  int64_t size;
  struct saved_register fp;
  struct saved_register lr;
};

/* Sets `*layout` for the instruction at `address`. Returns false if its tables are missing or unsupported. Allocates
 * nothing. */
bool unwind_tables_find_layout(uintptr_t address, struct frame_layout* layout);

#endif
