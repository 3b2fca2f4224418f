#include "runtime/conformance/topology/distributed_graphs.h"

#include "common/mpi/constants.h"
#include "runtime/conformance/communicators/argument_checks.h"
#include "runtime/conformance/communicators/construction.h"
#include "runtime/conformance/communicators/rendezvous.h"
#include "runtime/conformance/environment/properties.h"
#include "runtime/intercept/module_header.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/objects/topology.h"
#include "runtime/simgrid/sim_transport.h"

/* One rank's incoming or outgoing edges. */
struct edge_list {
  int degree;
  const int* neighbors;
  const int* weights; /* may be MPI_UNWEIGHTED or MPI_WEIGHTS_EMPTY */
};

static bool is_weight_array(const int* weights)
{
  return weights != nullptr && weights != SMPI_LEAKS_UNWEIGHTED && weights != MPI_WEIGHTS_EMPTY;
}

/* A null pointer is SMPI's MPI_UNWEIGHTED, but may also be an empty array. `other_weights` is the call's other array of
 * weights, or nullptr. */
static bool is_unweighted(const int* weights, int length, const int* other_weights)
{
  if (weights != nullptr)
    return weights == SMPI_LEAKS_UNWEIGHTED;
  return length > 0 || (other_weights == nullptr && !module_header_is_used_by_caller(call_get_current()));
}

static int check_weights(const int* weights, int length, const char* parameter)
{
  if (weights == MPI_WEIGHTS_EMPTY && length > 0)
    return errors_describe_error(MPI_ERR_ARG, "%s is MPI_WEIGHTS_EMPTY, but its length is %d", parameter, length);
  for (int i = 0; is_weight_array(weights) && i < length; i++) {
    if (weights[i] < 0)
      return errors_describe_error(MPI_ERR_ARG, "%s[%d] is %d, which is negative", parameter, i, weights[i]);
  }
  return MPI_SUCCESS;
}

/* Stores the neighbours of `edges` and then their weights at `storage`. */
static void store_edges(struct edge_list edges, int* storage)
{
  for (int i = 0; i < edges.degree; i++) {
    storage[i] = edges.neighbors[i];
    storage[edges.degree + i] = is_weight_array(edges.weights) ? edges.weights[i] : 1;
  }
}

static void attach_edges(struct communicator* communicator, struct edge_list incoming, struct edge_list outgoing,
                         bool is_weighted)
{
  struct topology* topology = topology_new(MPI_DIST_GRAPH, 2 * ((size_t)incoming.degree + (size_t)outgoing.degree));
  int* sources = topology->storage;
  int* destinations = sources + 2 * (size_t)incoming.degree;
  store_edges(incoming, sources);
  store_edges(outgoing, destinations);
  topology->neighbors = (struct neighbors){incoming.degree, outgoing.degree, sources, destinations};
  topology->weights = (struct edge_weights){is_weighted, sources + incoming.degree, destinations + outgoing.degree};
  communicator->topology = topology;
}

static int check_neighbors(struct edge_list edges, int size, const char* parameter)
{
  RETURN_IF_ERROR(require_array(edges.neighbors, edges.degree, parameter));
  for (int i = 0; i < edges.degree; i++) {
    if (edges.neighbors[i] != MPI_PROC_NULL && (edges.neighbors[i] < 0 || edges.neighbors[i] >= size))
      return errors_describe_error(MPI_ERR_RANK, "%s[%d] is %d, but there are %d ranks", parameter, i,
                                   edges.neighbors[i], size);
  }
  return MPI_SUCCESS;
}

static int create_from_neighbors(MPI_Comm comm_old, int indegree, const int* sources, const int* sourceweights,
                                 int outdegree, const int* destinations, const int* destweights, MPI_Info info,
                                 [[maybe_unused]] int reorder, MPI_Comm* comm_dist_graph)
{
  const struct communicator* parent = communicator_from_handle(comm_old);
  struct edge_list incoming = {indegree, sources, sourceweights};
  struct edge_list outgoing = {outdegree, destinations, destweights};
  RETURN_IF_ERROR(require_intracommunicator(parent, "comm_old"));
  RETURN_IF_ERROR(require_non_negative(indegree, "indegree", MPI_ERR_ARG));
  RETURN_IF_ERROR(require_non_negative(outdegree, "outdegree", MPI_ERR_ARG));
  RETURN_IF_ERROR(check_neighbors(incoming, parent->size, "sources"));
  RETURN_IF_ERROR(check_neighbors(outgoing, parent->size, "destinations"));
  RETURN_IF_ERROR(check_weights(sourceweights, indegree, "sourceweights"));
  RETURN_IF_ERROR(check_weights(destweights, outdegree, "destweights"));
  struct communicator* communicator = construction_clone_communicator(parent);
  attach_edges(communicator, incoming, outgoing,
               !is_unweighted(sourceweights, indegree, destweights) &&
                   !is_unweighted(destweights, outdegree, sourceweights));
  properties_merge_hints(communicator, info);
  *comm_dist_graph = construction_publish_communicator(communicator, parent);
  return MPI_SUCCESS;
}

struct edge {
  int source;
  int destination;
  int weight;
};

/* The edges that all members pass to MPI_Dist_graph_create. After a barrier, the first member to continue sorts them by
 * their ends, in the order of the ranks that passed them. So the result does not depend on the schedule, and both ends
 * agree on the order of parallel edges. */
struct edge_exchange {
  int size;
  bool is_weighted;
  bool is_sorted;
  struct member_edges {
    GArray* passed;       /* struct edge */
    GArray* neighbors[2]; /* the sources, and the destinations */
    GArray* weights[2];
  } members[];
};

enum { INCOMING, OUTGOING };

static struct edge_exchange* create_exchange(int size)
{
  struct edge_exchange* exchange = g_malloc0(sizeof *exchange + (size_t)size * sizeof *exchange->members);
  exchange->size = size;
  for (struct member_edges* member = exchange->members; member < exchange->members + size; member++) {
    member->passed = g_array_new(FALSE, FALSE, sizeof(struct edge));
    for (int side = INCOMING; side <= OUTGOING; side++) {
      member->neighbors[side] = g_array_new(FALSE, FALSE, sizeof(int));
      member->weights[side] = g_array_new(FALSE, FALSE, sizeof(int));
    }
  }
  return exchange;
}

static void free_exchange(gpointer data)
{
  struct edge_exchange* exchange = data;
  for (struct member_edges* member = exchange->members; member < exchange->members + exchange->size; member++) {
    g_array_unref(member->passed);
    for (int side = INCOMING; side <= OUTGOING; side++) {
      g_array_unref(member->neighbors[side]);
      g_array_unref(member->weights[side]);
    }
  }
  g_free(exchange);
}

static void append_neighbor(struct member_edges* member, int side, int neighbor, int weight)
{
  g_array_append_val(member->neighbors[side], neighbor);
  g_array_append_val(member->weights[side], weight);
}

static void sort_edges(struct edge_exchange* exchange)
{
  for (int rank = 0; rank < exchange->size; rank++) {
    const GArray* passed = exchange->members[rank].passed;
    for (guint i = 0; i < passed->len; i++) {
      struct edge edge = g_array_index(passed, struct edge, i);
      append_neighbor(&exchange->members[edge.destination], INCOMING, edge.source, edge.weight);
      append_neighbor(&exchange->members[edge.source], OUTGOING, edge.destination, edge.weight);
    }
  }
  exchange->is_sorted = true;
}

static struct edge_list get_sorted_edges(const struct member_edges* member, int side)
{
  return (struct edge_list){(int)member->neighbors[side]->len, (const int*)member->neighbors[side]->data,
                            (const int*)member->weights[side]->data};
}

static int check_edges(int size, int n, const int* sources, const int* degrees, const int* destinations,
                       const int* weights)
{
  RETURN_IF_ERROR(require_non_negative(n, "n", MPI_ERR_ARG));
  RETURN_IF_ERROR(require_ranks(sources, n, size, "sources"));
  RETURN_IF_ERROR(require_array(degrees, n, "degrees"));
  int edge_count = 0;
  for (int i = 0; i < n; i++) {
    if (degrees[i] < 0 || degrees[i] > INT_MAX - edge_count)
      return errors_describe_error(MPI_ERR_ARG, "degrees[%d] is %d, which is negative or too large", i, degrees[i]);
    edge_count += degrees[i];
  }
  RETURN_IF_ERROR(require_ranks(destinations, edge_count, size, "destinations"));
  return check_weights(weights, edge_count, "weights");
}

static int create_from_edges(MPI_Comm comm_old, int n, const int* sources, const int* degrees, const int* destinations,
                             const int* weights, MPI_Info info, [[maybe_unused]] int reorder, MPI_Comm* comm_dist_graph)
{
  const struct communicator* parent = communicator_from_handle(comm_old);
  RETURN_IF_ERROR(require_intracommunicator(parent, "comm_old"));
  RETURN_IF_ERROR(check_edges(parent->size, n, sources, degrees, destinations, weights));
  struct communicator* communicator = construction_clone_communicator(parent);
  struct rendezvous* rendezvous = rendezvous_join(communicator, free_exchange);
  if (rendezvous->data == nullptr)
    rendezvous->data = create_exchange(communicator->size);
  struct edge_exchange* exchange = rendezvous->data;
  struct member_edges* own = &exchange->members[communicator->rank];
  int index = 0;
  for (int i = 0; i < n; i++) {
    for (int end = index + degrees[i]; index < end; index++) {
      struct edge edge = {sources[i], destinations[index], is_weight_array(weights) ? weights[index] : 1};
      g_array_append_val(own->passed, edge);
    }
  }
  exchange->is_weighted |= !is_unweighted(weights, index, nullptr);
  sim_transport_run_barrier(communicator->transport);
  if (!exchange->is_sorted)
    sort_edges(exchange);
  attach_edges(communicator, get_sorted_edges(own, INCOMING), get_sorted_edges(own, OUTGOING), exchange->is_weighted);
  rendezvous_leave(rendezvous);
  properties_merge_hints(communicator, info);
  *comm_dist_graph = construction_publish_communicator(communicator, parent);
  return MPI_SUCCESS;
}

static int count_neighbors(MPI_Comm comm, int* indegree, int* outdegree, int* weighted)
{
  const struct topology* topology = nullptr;
  RETURN_IF_ERROR(require_topology(comm, MPI_DIST_GRAPH, &topology));
  *indegree = topology->neighbors.source_count;
  *outdegree = topology->neighbors.destination_count;
  *weighted = topology->weights.is_weighted;
  return MPI_SUCCESS;
}

static int get_neighbors(MPI_Comm comm, int maxindegree, int* sources, int* sourceweights, int maxoutdegree,
                         int* destinations, int* destweights)
{
  const struct topology* topology = nullptr;
  RETURN_IF_ERROR(require_topology(comm, MPI_DIST_GRAPH, &topology));
  RETURN_IF_ERROR(require_non_negative(maxindegree, "maxindegree", MPI_ERR_ARG));
  RETURN_IF_ERROR(require_non_negative(maxoutdegree, "maxoutdegree", MPI_ERR_ARG));
  int indegree = MIN(maxindegree, topology->neighbors.source_count);
  int outdegree = MIN(maxoutdegree, topology->neighbors.destination_count);
  RETURN_IF_ERROR(copy_output_array(topology->neighbors.sources, indegree, sources, "sources"));
  RETURN_IF_ERROR(copy_output_array(topology->neighbors.destinations, outdegree, destinations, "destinations"));
  if (topology->weights.is_weighted && is_weight_array(sourceweights))
    RETURN_IF_ERROR(copy_output_array(topology->weights.of_sources, indegree, sourceweights, "sourceweights"));
  if (topology->weights.is_weighted && is_weight_array(destweights))
    RETURN_IF_ERROR(copy_output_array(topology->weights.of_destinations, outdegree, destweights, "destweights"));
  return MPI_SUCCESS;
}

void distributed_graphs_install_implementations(void)
{
  PIPELINE_IMPLEMENT(Dist_graph_create, create_from_edges);
  PIPELINE_IMPLEMENT(Dist_graph_create_adjacent, create_from_neighbors);
  PIPELINE_IMPLEMENT(Dist_graph_neighbors_count, count_neighbors);
  PIPELINE_IMPLEMENT(Dist_graph_neighbors, get_neighbors);
}
