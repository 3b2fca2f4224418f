#include "runtime/simgrid/sim_transport.h"

#include "runtime/simgrid/hidden_classes.hpp"

#include <algorithm>
#include <new>
#include <span>
#include <vector>

using simgrid::smpi::Comm;
using simgrid::smpi::Group;

namespace simgrid::smpi::colls
{
extern int (*bcast)(void* buffer, int count, MPI_Datatype type, int root, MPI_Comm comm);
extern int (*barrier)(MPI_Comm comm);
} // namespace simgrid::smpi::colls

// An upper bound of the size of SMPI's class, whose data members hidden_classes.hpp does not declare.
constexpr size_t COMM_BYTES = 768;

MPI_Group sim_transport_create_group(const int* world_ranks, int size, int first_world_rank)
{
  std::vector<int> ranks(static_cast<size_t>(size));
  std::ranges::transform(std::span(world_ranks, ranks.size()), ranks.begin(),
                         [first_world_rank](int world_rank) { return world_rank - first_world_rank; });
  MPI_Group group = MPI_GROUP_NULL;
  MPI_COMM_WORLD->group()->incl(size, ranks.data(), &group);
  return group;
}

void sim_transport_unref_group(MPI_Group group)
{
  Group::unref(group);
}

MPI_Comm sim_transport_create_locally(MPI_Group group, int context)
{
  group->ref();
  return new (operator new(COMM_BYTES)) Comm(group, nullptr, false, context);
}

MPI_Comm sim_transport_create_collectively(MPI_Group group)
{
  smpi_bench_end();
  MPI_Comm transport = sim_transport_create_locally(group, MPI_UNDEFINED);
  smpi_bench_begin();
  return transport;
}

void sim_transport_destroy(MPI_Comm transport)
{
  Comm::destroy(transport);
}

MPI_Errhandler sim_transport_create_errhandler(MPI_Handler_function* callback)
{
  MPI_Errhandler errhandler = MPI_ERRHANDLER_NULL;
  PMPI_Errhandler_create(callback, &errhandler);
  return errhandler;
}

void sim_transport_set_errhandler(MPI_Comm transport, MPI_Errhandler errhandler)
{
  transport->set_errhandler(errhandler);
}

int sim_transport_get_context(MPI_Comm transport)
{
  return transport->id();
}

int sim_transport_get_size(MPI_Comm transport)
{
  return transport->size();
}

long sim_transport_get_actor(MPI_Comm transport, int rank)
{
  return transport->group()->actor(rank);
}

void sim_transport_broadcast_bytes(MPI_Comm transport, void* buffer, int byte_count, int root)
{
  smpi_bench_end();
  simgrid::smpi::colls::bcast(buffer, byte_count, MPI_BYTE, root, transport);
  smpi_bench_begin();
}

void sim_transport_run_barrier(MPI_Comm transport)
{
  smpi_bench_end();
  simgrid::smpi::colls::barrier(transport);
  smpi_bench_begin();
}
