/* The disks of the simulated platform. */
#ifndef SMPI_LEAKS_SIMGRID_SIM_DISKS_H
#define SMPI_LEAKS_SIMGRID_SIM_DISKS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Whether the platform has a disk other than those that the launcher generates. */
bool sim_disks_has_user_disks(void);

/* Returns the absolute form of `path` on the calling rank's host, for g_free, and stores the file's size on its disk in
 * `*size`. A relative path starts at the first disk. Returns nullptr if no disk has a mount point for `path`. */
char* sim_disks_resolve_path(const char* path, int64_t* size);

/* Gives an empty list of files to each disk of the calling rank's host that has none, since SimGrid 3.32 crashes on a
 * write to such a disk. */
void sim_disks_create_contents(void);

#ifdef __cplusplus
}
#endif

#endif
