#include "runtime/conformance/topology/graphs.h"

#include "runtime/conformance/communicators/argument_checks.h"
#include "runtime/conformance/communicators/construction.h"
#include "runtime/conformance/communicators/rendezvous.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/objects/topology.h"

/* Returns the number of edges of the nodes before `node`. */
static int count_edges_before(const struct graph_topology* graph, int node)
{
  return node == 0 ? 0 : graph->index[node - 1];
}

static int get_degree(const struct graph_topology* graph, int node)
{
  return graph->index[node] - count_edges_before(graph, node);
}

static int check_graph(const struct communicator* parent, int node_count, struct graph_topology graph)
{
  RETURN_IF_ERROR(require_intracommunicator(parent, "the communicator"));
  if (node_count < 0 || node_count > parent->size)
    return errors_describe_error(MPI_ERR_ARG, "nnodes is %d, but the communicator has %d ranks", node_count,
                                 parent->size);
  RETURN_IF_ERROR(require_array(graph.index, node_count, "index"));
  for (int node = 0; node < node_count; node++) {
    if (graph.index[node] < count_edges_before(&graph, node))
      return errors_describe_error(MPI_ERR_ARG, "index[%d] is %d, but the earlier nodes have %d edges", node,
                                   graph.index[node], count_edges_before(&graph, node));
  }
  return require_ranks(graph.edges, count_edges_before(&graph, node_count), node_count, "edges");
}

static void unref_bytes(gpointer bytes)
{
  g_bytes_unref(bytes);
}

/* Returns the index of `graph` followed by its edges: the first member's copy if that is equal, as it must be. */
static GBytes* share_graph(struct communicator* communicator, struct graph_topology graph)
{
  GByteArray* array = g_byte_array_new();
  g_byte_array_append(array, (const guint8*)graph.index, (guint)communicator->size * sizeof(int));
  g_byte_array_append(array, (const guint8*)graph.edges,
                      (guint)count_edges_before(&graph, communicator->size) * sizeof(int));
  g_autoptr(GBytes) own = g_byte_array_free_to_bytes(array);
  struct rendezvous* rendezvous = rendezvous_join(communicator, unref_bytes);
  if (rendezvous->data == nullptr)
    rendezvous->data = g_bytes_ref(own);
  GBytes* shared = g_bytes_ref(g_bytes_equal(own, rendezvous->data) ? rendezvous->data : own);
  rendezvous_leave(rendezvous);
  return shared;
}

static void attach_graph(struct communicator* communicator, struct graph_topology source)
{
  struct topology* topology = communicator->topology = topology_new(MPI_GRAPH, 0);
  topology->shared_storage = share_graph(communicator, source);
  const int* index = g_bytes_get_data(topology->shared_storage, nullptr);
  topology->graph = (struct graph_topology){index, index + communicator->size};
  int degree = get_degree(&topology->graph, communicator->rank);
  const int* neighbors = topology->graph.edges + count_edges_before(&topology->graph, communicator->rank);
  topology->neighbors = (struct neighbors){degree, degree, neighbors, neighbors};
}

static int create_graph(MPI_Comm comm_old, int nnodes, const int* index, const int* edges, [[maybe_unused]] int reorder,
                        MPI_Comm* comm_graph)
{
  const struct communicator* parent = communicator_from_handle(comm_old);
  struct graph_topology graph = {index, edges};
  RETURN_IF_ERROR(check_graph(parent, nnodes, graph));
  struct communicator* communicator = construction_create_from_first_ranks(parent, nnodes);
  if (communicator != nullptr)
    attach_graph(communicator, graph);
  *comm_graph = construction_publish_communicator(communicator, parent);
  return MPI_SUCCESS;
}

static int map_rank(MPI_Comm comm, int nnodes, const int* index, const int* edges, int* newrank)
{
  const struct communicator* parent = communicator_from_handle(comm);
  RETURN_IF_ERROR(check_graph(parent, nnodes, (struct graph_topology){index, edges}));
  *newrank = parent->rank < nnodes ? parent->rank : MPI_UNDEFINED;
  return MPI_SUCCESS;
}

static int get_graph_size(MPI_Comm comm, int* nnodes, int* nedges)
{
  const struct topology* topology = nullptr;
  RETURN_IF_ERROR(require_topology(comm, MPI_GRAPH, &topology));
  int node_count = communicator_from_handle(comm)->size;
  *nnodes = node_count;
  *nedges = count_edges_before(&topology->graph, node_count);
  return MPI_SUCCESS;
}

static int get_graph(MPI_Comm comm, int maxindex, int maxedges, int* index, int* edges)
{
  int node_count = 0;
  int edge_count = 0;
  RETURN_IF_ERROR(get_graph_size(comm, &node_count, &edge_count));
  RETURN_IF_ERROR(require_non_negative(maxindex, "maxindex", MPI_ERR_ARG));
  RETURN_IF_ERROR(require_non_negative(maxedges, "maxedges", MPI_ERR_ARG));
  const struct graph_topology* graph = &communicator_from_handle(comm)->topology->graph;
  RETURN_IF_ERROR(copy_output_array(graph->index, MIN(maxindex, node_count), index, "index"));
  return copy_output_array(graph->edges, MIN(maxedges, edge_count), edges, "edges");
}

static int count_neighbors(MPI_Comm comm, int rank, int* nneighbors)
{
  const struct topology* topology = nullptr;
  RETURN_IF_ERROR(require_topology(comm, MPI_GRAPH, &topology));
  RETURN_IF_ERROR(require_rank(rank, communicator_from_handle(comm)->size, "rank"));
  *nneighbors = get_degree(&topology->graph, rank);
  return MPI_SUCCESS;
}

static int get_neighbors(MPI_Comm comm, int rank, int maxneighbors, int* neighbors)
{
  int degree = 0;
  RETURN_IF_ERROR(count_neighbors(comm, rank, &degree));
  RETURN_IF_ERROR(require_non_negative(maxneighbors, "maxneighbors", MPI_ERR_ARG));
  const struct graph_topology* graph = &communicator_from_handle(comm)->topology->graph;
  return copy_output_array(graph->edges + count_edges_before(graph, rank), MIN(maxneighbors, degree), neighbors,
                           "neighbors");
}

void graphs_install_implementations(void)
{
  PIPELINE_IMPLEMENT(Graph_create, create_graph);
  PIPELINE_IMPLEMENT(Graph_map, map_rank);
  PIPELINE_IMPLEMENT(Graphdims_get, get_graph_size);
  PIPELINE_IMPLEMENT(Graph_get, get_graph);
  PIPELINE_IMPLEMENT(Graph_neighbors_count, count_neighbors);
  PIPELINE_IMPLEMENT(Graph_neighbors, get_neighbors);
}
