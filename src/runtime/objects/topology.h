/* The virtual topology of one rank's communicator. It is immutable once it is attached, and duplicates share it. */
#ifndef SMPI_LEAKS_OBJECTS_TOPOLOGY_H
#define SMPI_LEAKS_OBJECTS_TOPOLOGY_H

#include <glib.h>

/* The neighbours of the communicator's rank, in the order of the neighbourhood collectives. They may be MPI_PROC_NULL.
 */
struct neighbors {
  int source_count;
  int destination_count;
  const int* sources;
  const int* destinations;
  bool is_cartesian; /* block 2d is then exchanged with block 2d + 1 of the neighbour, and conversely */
};

struct cartesian_topology {
  int dimension_count;
  const int* extents;
  const int* periods; /* 0 or 1 */
};

struct graph_topology {
  const int* index; /* as in MPI_Graph_create, with one element for each member */
  const int* edges;
};

struct edge_weights {
  bool is_weighted;
  const int* of_sources;
  const int* of_destinations;
};

struct topology {
  int kind; /* MPI_CART, MPI_GRAPH or MPI_DIST_GRAPH */
  struct neighbors neighbors;
  union {
    struct cartesian_topology cartesian;
    struct graph_topology graph;
    struct edge_weights weights;
  };
  GBytes* shared_storage; /* for arrays that all members have in common; may be nullptr */
  int storage[];          /* for the other arrays */
};

/* Returns a zeroed topology with one reference and `storage_length` elements of `storage`. */
struct topology* topology_new(int kind, size_t storage_length);

/* `topology` may be nullptr in both. */
struct topology* topology_ref(struct topology* topology);
void topology_unref(struct topology* topology);

#endif
