/* Reachability between the calls of one activation of a function. */
#ifndef SMPI_LEAKS_SYMBOLS_CONTROL_FLOW_H
#define SMPI_LEAKS_SYMBOLS_CONTROL_FLOW_H

#include <stdint.h>

/* `from_pc` and `to_pc` are return addresses in one function. Returns false only if every path from `from_pc` to
 * `to_pc` passes through a return. Returns true without debug information, which provides the function's code ranges.
 */
bool control_flow_can_reach(uintptr_t from_pc, uintptr_t to_pc);

#endif
