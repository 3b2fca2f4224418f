#include "runtime/conformance/topology/topology.h"

#include "runtime/conformance/topology/cartesian.h"
#include "runtime/conformance/topology/distributed_graphs.h"
#include "runtime/conformance/topology/graphs.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/objects/communicator.h"

static int get_topology_kind(MPI_Comm comm, int* status)
{
  const struct topology* topology = communicator_from_handle(comm)->topology;
  *status = topology != nullptr ? topology->kind : MPI_UNDEFINED;
  return MPI_SUCCESS;
}

void topology_init([[maybe_unused]] int rank_count)
{
  cartesian_install_implementations();
  graphs_install_implementations();
  distributed_graphs_install_implementations();
  PIPELINE_IMPLEMENT(Topo_test, get_topology_kind);
}

void topology_destroy(void) {}
