/* The calls on Cartesian topologies. Ranks are in row-major order, and are never reordered. */
#ifndef SMPI_LEAKS_TOPOLOGY_CARTESIAN_H
#define SMPI_LEAKS_TOPOLOGY_CARTESIAN_H

void cartesian_install_implementations(void);

#endif
