#include "runtime/simgrid/actors.h"

#include "common/errors.h"
#include "runtime/simgrid/sim_settings.h"
#include "runtime/simgrid/sim_transport.h"

#include <simgrid/actor.h>
#include <smpi/smpi.h>
#include <string.h>

static struct {
  MPI_Comm undeployed_world; /* the value of MPI_COMM_WORLD before the ranks are deployed */
  int rank_count;
  long first_actor; /* the id of rank 0 under smpirun; 0 until it is known */
  bool* has_ended;  /* by world rank; nullptr until the first rank ends */
  /* Only for a custom simulator: */
  GArray* actors_by_rank;
  GHashTable* ranks_by_actor; /* actor id -> world rank + 1 */
} actors;

static long get_current_actor(void)
{
  sg_actor_t actor = sg_actor_self();
  return actor == nullptr ? 0 : sg_actor_get_pid(actor); /* the simulator itself is actor 0 */
}

void actors_init(void)
{
  if (get_current_actor() == 0)
    actors.undeployed_world = MPI_COMM_WORLD;
  actors.actors_by_rank = g_array_new(FALSE, FALSE, sizeof(long));
  actors.ranks_by_actor = g_hash_table_new(nullptr, nullptr);
}

void actors_destroy(void)
{
  g_free(actors.has_ended);
  g_array_unref(actors.actors_by_rank);
  g_hash_table_unref(actors.ranks_by_actor);
  actors = (typeof(actors)){};
}

const char* actors_register_instance(void)
{
  for (int comm_rank = 0, size = sim_transport_get_size(MPI_COMM_WORLD); comm_rank < size; comm_rank++) {
    long actor = sim_transport_get_actor(MPI_COMM_WORLD, comm_rank);
    g_array_append_val(actors.actors_by_rank, actor);
    g_hash_table_insert(actors.ranks_by_actor, (void*)actor, GINT_TO_POINTER(++actors.rank_count));
  }
  return sg_actor_get_property_value(sg_actor_self(), "instance_id");
}

int actors_get_rank_count(void)
{
  if (actors.rank_count == 0 && !sim_settings.is_custom_simulator && MPI_COMM_WORLD != actors.undeployed_world &&
      MPI_COMM_WORLD != MPI_COMM_NULL)
    actors.rank_count = sim_transport_get_size(MPI_COMM_WORLD);
  return actors.rank_count;
}

/* Returns the world rank of actor `pid` or of its nearest ancestor that has one, and sets first_actor from it. */
[[gnu::noinline]] static int read_rank_property(long pid)
{
  for (sg_actor_t actor = nullptr; pid > 0 && (actor = sg_actor_by_pid(pid)) != nullptr;
       pid = sg_actor_get_ppid(actor)) {
    const char* instance = sg_actor_get_property_value(actor, "instance_id");
    const char* rank_property = sg_actor_get_property_value(actor, "rank");
    if (instance != nullptr && strcmp(instance, "smpirun") != 0)
      fatal_error("cannot check the instance '%s' under smpirun: start several from a simulator of your own", instance);
    if (rank_property == nullptr)
      continue;
    int world_rank = (int)g_ascii_strtoll(rank_property, nullptr, 10);
    if (actors.first_actor == 0)
      actors.first_actor = pid - world_rank;
    return world_rank >= 0 && world_rank < actors_get_rank_count() ? world_rank : NO_RANK;
  }
  return NO_RANK;
}

int actors_get_rank(long actor)
{
  if (actors.first_actor != 0 && actor >= actors.first_actor && actor - actors.first_actor < actors.rank_count)
    return (int)(actor - actors.first_actor);
  return sim_settings.is_custom_simulator
             ? GPOINTER_TO_INT(g_hash_table_lookup(actors.ranks_by_actor, (void*)actor)) - 1
             : read_rank_property(actor);
}

int actors_get_current_rank(void)
{
  return actors_get_rank(get_current_actor());
}

int actors_get_rank_by_context(void* context)
{
  actors_current_context = context;
  int world_rank = actors_get_current_rank();
  actors_current_context = nullptr;
  return world_rank;
}

bool actors_record_end(int world_rank)
{
  if (actors.has_ended == nullptr)
    actors.has_ended = g_new0(bool, actors.rank_count);
  if (actors.has_ended[world_rank] || get_current_actor() != actors.first_actor + world_rank)
    return false;
  actors.has_ended[world_rank] = true;
  return true;
}

/* Returns 0 if it is not known yet. */
static long get_main_actor(int world_rank)
{
  if (sim_settings.is_custom_simulator)
    return g_array_index(actors.actors_by_rank, long, world_rank);
  return actors.first_actor == 0 ? 0 : actors.first_actor + world_rank;
}

bool actors_has_ended(int world_rank)
{
  if (actors.has_ended != nullptr && actors.has_ended[world_rank])
    return true;
  return get_main_actor(world_rank) != 0 && sg_actor_by_pid(get_main_actor(world_rank)) == nullptr;
}

void actors_kill_ranks(int first, int end)
{
  for (int world_rank = first; world_rank < end; world_rank++) {
    sg_actor_t actor = sg_actor_by_pid(get_main_actor(world_rank));
    if (actor != nullptr && actor != sg_actor_self())
      sg_actor_kill(actor);
  }
  if (actors_get_current_rank() >= first && actors_get_current_rank() < end)
    sg_actor_exit();
}

void actors_exit_current_rank(int status)
{
  smpi_exit(status);
}
