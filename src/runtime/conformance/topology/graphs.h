/* The calls on graph topologies. The members share one copy of the graph. */
#ifndef SMPI_LEAKS_TOPOLOGY_GRAPHS_H
#define SMPI_LEAKS_TOPOLOGY_GRAPHS_H

void graphs_install_implementations(void);

#endif
