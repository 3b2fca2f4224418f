/* The SimGrid operations that change the timing of the simulation: delaying, blocking and waking ranks. */
#ifndef SMPI_LEAKS_SIMGRID_SIM_CONTROL_H
#define SMPI_LEAKS_SIMGRID_SIM_CONTROL_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

void sim_control_disable_computation_timing(void);

/* Disables eager sends. `buffers_large_sends` raises the size up to which sends are buffered. */
void sim_control_configure_messaging(bool buffers_large_sends);

void sim_control_sleep_for(double seconds);

/* Charges the computation before the current call, and then lets other ranks run for `seconds`, which may be 0. */
void sim_control_pause_call(double seconds);

/* Calls `callback` after `seconds` of simulated time, outside any rank. Other ranks may run. */
void sim_control_start_timer(double seconds, void (*callback)(void* data), void* data);

/* Blocks one rank until another wakes it. Initialize it with zeros. */
struct rank_waiter {
  void* semaphore;
  bool is_blocked;
  bool awaits_semaphore;
};

#define NO_TIMEOUT (-1.0)

/* Blocks until `waiter` is woken or `seconds` have passed. Unless `seconds` is NO_TIMEOUT, it may return spuriously. */
void sim_control_block_rank(struct rank_waiter* waiter, double seconds);

/* Blocks without a timeout, and also returns if SimGrid kills the actor, so that its exit status still counts. */
void sim_control_block_until_end(struct rank_waiter* waiter);

/* Returns the number of transfers, computations, sleeps and timers that are in progress in the whole simulation. */
int64_t sim_control_count_activities(void);

/* Does nothing unless `waiter` is blocked. */
void sim_control_wake_rank(struct rank_waiter* waiter);

#ifdef __cplusplus
}
#endif

#endif
