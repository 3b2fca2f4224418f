/* Queries of SimGrid's state. None of them changes the simulation. */
#ifndef SMPI_LEAKS_SIMGRID_SIM_H
#define SMPI_LEAKS_SIMGRID_SIM_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Returns the simulated time in seconds. This is another name for SimGrid's function, so it adds no call, and its
 * address lies in SimGrid's library. */
double sim_get_clock(void) __asm__("simgrid_get_clock");

/* Returns the speed of the calling actor's host, in flops per second. */
double sim_get_host_speed(void);

/* Returns the name of the calling actor's host. */
const char* sim_get_host_name(void);

/* Returns the value of SimGrid's string option `name`, which is valid until the option changes. */
const char* sim_get_string_option(const char* name);

/* Whether `address` is in memory that SMPI_SHARED_MALLOC has folded. */
bool sim_is_folded_memory(const void* address);

#ifdef __cplusplus
}
#endif

#endif
