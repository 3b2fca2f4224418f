#include "runtime/objects/communicator.h"

#include "common/errors.h"
#include "common/mpi/constants.h"
#include "runtime/objects/topology.h"
#include "runtime/simgrid/sim_settings.h"
#include "runtime/simgrid/sim_transport.h"
#include "runtime/state/ranks.h"

#include <limits.h>

struct rank_communicators {
  struct communicator* world;
  struct communicator* self;
  int transport_error;
  /* Only in the entry of rank 0 of each MPI_COMM_WORLD: */
  int world_context;
  struct member_list* world_members;
};

static struct {
  struct rank_communicators* by_rank;
  int allocated_context_count;
  MPI_Errhandler transport_errhandler;
} communicator_state;

static struct rank_communicators* get_rank_communicators(void)
{
  return &communicator_state.by_rank[ranks_get_running()->world_rank];
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the prototype of an error handler */
static void record_transport_error([[maybe_unused]] MPI_Comm* transport, int* error_code, ...)
{
  if (ranks_get_current() != nullptr)
    get_rank_communicators()->transport_error = *error_code;
}

int communicator_take_transport_error(void)
{
  struct rank_communicators* own = get_rank_communicators();
  int error_code = own->transport_error;
  own->transport_error = MPI_SUCCESS;
  return error_code;
}

void communicator_init_ranks(int rank_count)
{
  communicator_state.by_rank = g_new0(struct rank_communicators, rank_count);
}

/* The transports and their groups are left to SMPI, whose simulation has ended. */
void communicator_destroy_ranks(void)
{
  g_free(communicator_state.by_rank);
  communicator_state = (typeof(communicator_state)){};
}

int communicator_allocate_context(void)
{
  if (communicator_state.allocated_context_count == INT_MAX - SIM_TRANSPORT_FIRST_FREE_CONTEXT)
    fatal_error("cannot create more than %d communicators", communicator_state.allocated_context_count);
  return SIM_TRANSPORT_FIRST_FREE_CONTEXT + communicator_state.allocated_context_count++;
}

static void destroy_communicator(struct mpi_object* object)
{
  struct communicator* communicator = (struct communicator*)object;
  sim_transport_destroy(communicator->transport);
  topology_unref(communicator->topology);
  member_list_unref(communicator->local_members);
  member_list_unref(communicator->peers);
  member_list_unref(communicator->all_members);
}

static const struct object_class communicator_class = {KIND_COMMUNICATOR, destroy_communicator};

struct communicator* communicator_new(MPI_Comm transport, struct member_list* members)
{
  struct communicator* communicator = object_new(&communicator_class, sizeof *communicator);
  communicator->rank = member_list_find_rank(members, ranks_get_running()->world_rank);
  communicator->size = members->size;
  communicator->local_members = member_list_ref(members);
  communicator->peers = member_list_ref(members);
  communicator->all_members = member_list_ref(members);
  communicator->handle = (MPI_Comm)communicator;
  communicator->transport = transport;
  if (transport == MPI_COMM_NULL)
    return communicator;
  communicator->context = sim_transport_get_context(transport);
  if (communicator_state.transport_errhandler == MPI_ERRHANDLER_NULL)
    communicator_state.transport_errhandler = sim_transport_create_errhandler(record_transport_error);
  sim_transport_set_errhandler(transport, communicator_state.transport_errhandler);
  return communicator;
}

void communicator_set_groups(struct communicator* communicator, struct member_list* local_members,
                             struct member_list* peers)
{
  member_list_unref(communicator->local_members);
  member_list_unref(communicator->peers);
  bool is_local_first = communicator->all_members->world_ranks[0] == local_members->world_ranks[0];
  communicator->is_inter = true;
  communicator->local_members = member_list_ref(local_members);
  communicator->peers = member_list_ref(peers);
  communicator->local_offset = is_local_first ? 0 : peers->size;
  communicator->peer_offset = is_local_first ? local_members->size : 0;
  communicator->rank -= communicator->local_offset;
  communicator->size = local_members->size;
}

/* After MPI_Finalize, SMPI may have destroyed its MPI_COMM_WORLD, so the predefined communicators get no transport. */
static struct communicator* create_predefined(MPI_Comm transport, struct member_list* members, int context,
                                              void* handle)
{
  struct communicator* communicator = object_publish_handle(communicator_new(transport, members));
  communicator->context = context;
  communicator->handle = handle;
  return communicator;
}

/* In a custom simulator, SMPI's MPI_COMM_WORLD only forwards to the communicator of the caller's instance. It has no
 * context, and its receives do not get the length of an empty message. */
static MPI_Comm create_world_transport(struct member_list* members, int context)
{
  return sim_settings.is_custom_simulator
             ? sim_transport_create_locally(member_list_get_transport_group(members), context)
             : MPI_COMM_WORLD;
}

[[gnu::noinline]] static struct communicator* create_world(const struct rank* rank)
{
  struct rank_communicators* first = &communicator_state.by_rank[rank->first_world_rank];
  if (first->world_members == nullptr) {
    g_autofree int* world_ranks = g_new(int, rank->world_size);
    for (int i = 0; i < rank->world_size; i++)
      world_ranks[i] = rank->first_world_rank + i;
    first->world_members = member_list_intern(world_ranks, rank->world_size);
    first->world_context = communicator_allocate_context();
  }
  MPI_Comm transport =
      rank->finalized ? MPI_COMM_NULL : create_world_transport(first->world_members, first->world_context);
  return create_predefined(transport, first->world_members, first->world_context, smpi_leaks_MPI_COMM_WORLD);
}

[[gnu::noinline]] static struct communicator* create_self(const struct rank* rank)
{
  struct member_list* members = member_list_intern(&rank->world_rank, 1);
  int context = communicator_allocate_context();
  MPI_Comm transport =
      rank->finalized ? MPI_COMM_NULL : sim_transport_create_locally(member_list_get_transport_group(members), context);
  struct communicator* self = create_predefined(transport, members, context, smpi_leaks_MPI_COMM_SELF);
  member_list_unref(members);
  return self;
}

struct communicator* communicator_get_world(void)
{
  struct rank_communicators* own = get_rank_communicators();
  if (UNLIKELY(own->world == nullptr))
    own->world = create_world(ranks_get_running());
  return own->world;
}

struct communicator* communicator_get_self(void)
{
  struct rank_communicators* own = get_rank_communicators();
  if (UNLIKELY(own->self == nullptr))
    own->self = create_self(ranks_get_running());
  return own->self;
}

struct communicator* communicator_find_self(void)
{
  return get_rank_communicators()->self;
}

struct communicator* communicator_from_handle(MPI_Comm handle)
{
  if (handle == (MPI_Comm)smpi_leaks_MPI_COMM_WORLD || (handle == MPI_COMM_WORLD && handle != MPI_COMM_NULL)) {
    struct communicator* world = communicator_get_world();
    world->handle = handle;
    return world;
  }
  if (handle == (MPI_Comm)smpi_leaks_MPI_COMM_SELF)
    return communicator_get_self();
  return object_from_handle(KIND_COMMUNICATOR, handle);
}

const struct neighbors* communicator_get_neighbors(const struct communicator* communicator)
{
  return communicator->topology != nullptr ? &communicator->topology->neighbors : nullptr;
}
