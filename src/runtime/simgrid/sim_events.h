/* Callbacks on the start and the end of the simulation. They cannot be removed. */
#ifndef SMPI_LEAKS_SIMGRID_SIM_EVENTS_H
#define SMPI_LEAKS_SIMGRID_SIM_EVENTS_H

#ifdef __cplusplus
extern "C" {
#endif

/* Calls `callback` after SimGrid has parsed its options and before the program's code runs; immediately if the engine
 * exists already. */
void sim_call_when_configured(void (*callback)(void));

/* For a custom simulator: calls `callback` when the first actor after SMPI_init is created. */
void sim_call_when_smpi_starts(void (*callback)(void));

void sim_add_deadlock_callback(void (*callback)(void));
void sim_add_end_callback(void (*callback)(void));
void sim_add_actor_end_callback(void (*callback)(void));

#ifdef __cplusplus
}
#endif

#endif
