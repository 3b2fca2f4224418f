/* The calls that create and query virtual topologies. The neighbourhood collectives are in conformance/collectives. */
#ifndef SMPI_LEAKS_TOPOLOGY_TOPOLOGY_H
#define SMPI_LEAKS_TOPOLOGY_TOPOLOGY_H

void topology_init(int rank_count);
void topology_destroy(void);

#endif
