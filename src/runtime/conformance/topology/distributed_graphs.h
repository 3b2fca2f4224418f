/* The calls on distributed graph topologies. Each member stores only its own edges. */
#ifndef SMPI_LEAKS_TOPOLOGY_DISTRIBUTED_GRAPHS_H
#define SMPI_LEAKS_TOPOLOGY_DISTRIBUTED_GRAPHS_H

void distributed_graphs_install_implementations(void);

#endif
