/* Decodes an instruction as far as it determines the control flow within its function. */
#ifndef SMPI_LEAKS_ARCH_INSTRUCTIONS_H
#define SMPI_LEAKS_ARCH_INSTRUCTIONS_H

#include <stddef.h>
#include <stdint.h>

struct instruction_flow {
  size_t length;         /* 0 if its successors are unknown: an unsupported encoding or an indirect jump */
  bool falls_through;    /* also true for a call */
  uintptr_t jump_target; /* 0 unless it is a direct jump */
};

struct instruction_flow instructions_decode_flow(const uint8_t* code);

#endif
