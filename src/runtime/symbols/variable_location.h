/* The address and size of a local variable, as functions of its frame. Only simple DWARF expressions are supported. */
#ifndef SMPI_LEAKS_SYMBOLS_VARIABLE_LOCATION_H
#define SMPI_LEAKS_SYMBOLS_VARIABLE_LOCATION_H

#include "runtime/stacktrace/stack_walk.h"

#include <elfutils/libdw.h>

enum location_base : uint8_t { BASE_UNKNOWN, BASE_FRAME_END, BASE_SP, BASE_FP };

/* `base` plus `offset` or, if `is_indirect`, the machine word at that address. */
struct variable_location {
  int32_t offset;
  enum location_base base;
  bool is_indirect;
};

/* Returns the base that DW_OP_fbreg refers to in `function`. */
struct variable_location variable_location_get_frame_base(Dwarf_Die* function);

/* The base of the result is BASE_UNKNOWN if the expression is not supported. */
struct variable_location variable_location_parse(const Dwarf_Op* operations, size_t count,
                                                 struct variable_location frame_base);

/* `location.base` must be known. An indirect location outside `frame` evaluates to 0. */
static inline uintptr_t variable_location_evaluate(struct variable_location location, const struct live_frame* frame)
{
  uintptr_t bases[] = {[BASE_FRAME_END] = frame->end, [BASE_SP] = frame->registers.sp, [BASE_FP] = frame->registers.fp};
  uintptr_t address = bases[location.base] + (uintptr_t)(intptr_t)location.offset;
  if (!location.is_indirect)
    return address;
  bool is_in_frame = address >= frame->registers.sp && address < frame->end;
  return is_in_frame ? *(const uintptr_t*)address : 0;
}

enum { MAX_DYNAMIC_DIMENSIONS = 3 };

/* A size in bytes: `factor` times the lengths of the array dimensions that are known only at run time. */
struct dynamic_size {
  size_t factor; /* 0 if the size is unknown */
  uint8_t dimension_count;
  struct variable_location upper_bounds[MAX_DYNAMIC_DIMENSIONS];
};

struct dynamic_size variable_location_get_size(Dwarf_Die* variable, struct variable_location frame_base);

static inline size_t variable_location_evaluate_size(const struct dynamic_size* size, const struct live_frame* frame)
{
  size_t bytes = size->factor;
  for (int i = 0; i < size->dimension_count; i++)
    bytes *= variable_location_evaluate(size->upper_bounds[i], frame) + 1;
  return bytes;
}

#endif
