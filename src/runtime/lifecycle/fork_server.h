/* Loading SimGrid takes longer than simulating a small program, so an exploration loads it once per core, and that
 * process forks the runs. */
#ifndef SMPI_LEAKS_LIFECYCLE_FORK_SERVER_H
#define SMPI_LEAKS_LIFECYCLE_FORK_SERVER_H

/* Call before SimGrid's main. If the launcher requests a fork server, this returns only in the forked runs. */
void fork_server_run_if_requested(void);

#endif
