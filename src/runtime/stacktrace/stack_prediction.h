/* Recognizes the recurring stack of a call site without traversing the stack tree. If all frames of a stack have
 * a fixed size, each return address determines the position of the next one, so comparing the return addresses in
 * order proves that the stack is the same. Unlike those of an unwind, these loads do not depend on each other. */
#ifndef SMPI_LEAKS_STACKTRACE_STACK_PREDICTION_H
#define SMPI_LEAKS_STACKTRACE_STACK_PREDICTION_H

#include "common/processor/processor.h"

struct expected_return_address {
  uintptr_t offset;
  uint32_t object_index;
  uint32_t sp_offset; /* where it is stored, relative to the stack pointer of the call site */
};

struct stack_prediction {
  uint32_t stack;                /* 0 while there is no prediction */
  uint32_t candidate;            /* the stack of the last miss */
  uint32_t candidate_miss_count; /* how many consecutive misses had that stack */
  uint32_t address_count;
  struct expected_return_address* addresses;
};

/* Whether the live stack above `sp` is the predicted one. `bases` holds the load address of each object. */
static inline bool stack_prediction_is_correct(const struct stack_prediction* prediction, const uintptr_t* bases,
                                               uintptr_t sp)
{
  const struct expected_return_address* end = prediction->addresses + prediction->address_count;
#pragma GCC unroll 4
  for (const struct expected_return_address* expected = prediction->addresses; expected != end; expected++) {
    if (processor_decode_return_address(*(const uintptr_t*)(sp + expected->sp_offset)) !=
        bases[expected->object_index] + expected->offset)
      return false;
  }
  return true;
}

/* Records that `stack` was not predicted. Returns true if it should now become the prediction. */
static inline bool stack_prediction_record_miss(struct stack_prediction* prediction, uint32_t stack)
{
  constexpr uint32_t MISS_THRESHOLD = 4;
  prediction->candidate_miss_count = stack == prediction->candidate ? prediction->candidate_miss_count + 1 : 1;
  prediction->candidate = stack;
  return prediction->candidate_miss_count == MISS_THRESHOLD;
}

#endif
