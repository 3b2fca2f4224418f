#include "runtime/state/ranks.h"

#include "common/branch_hints.h"
#include "common/errors.h"
#include "report/model/instance.h"
#include "runtime/simgrid/sim_events.h"
#include "runtime/simgrid/sim_settings.h"

static constexpr int MAX_CUSTOM_SIMULATOR_RANKS = 1 << 18;

struct ranks ranks;

/* A new actor's execution context may reuse the address of a terminated actor's. */
static void invalidate_cached_rank(void)
{
  ranks.cached_context = nullptr;
  ranks.cached_rank = nullptr;
}

void ranks_init(void (*on_deployed)(void))
{
  ranks.on_deployed = on_deployed;
  ranks.instance_counts = g_hash_table_new(nullptr, nullptr);
  ranks.instances = g_array_new(FALSE, FALSE, sizeof(struct instance));
  sim_add_actor_end_callback(invalidate_cached_rank);
  ranks.are_tracked = true;
}

void ranks_destroy(void)
{
  for (int world_rank = 0; world_rank < ranks.count; world_rank++) {
    g_clear_pointer(&ranks.all[world_rank].calls_by_frame, g_hash_table_unref);
    g_free(ranks.all[world_rank].view.bases);
  }
  g_free(ranks.all);
  g_array_unref(ranks.instances);
  g_hash_table_unref(ranks.instance_counts);
  ranks = (struct ranks){};
}

/* Appends the ranks of the caller's MPI_COMM_WORLD. */
static void add_world_ranks(void)
{
  int first_world_rank = ranks.count;
  int end = actors_get_rank_count();
  if (end > ranks.capacity)
    fatal_error("cannot check more than %d ranks in a simulator of your own", ranks.capacity);
  for (; ranks.count < end; ranks.count++)
    ranks.all[ranks.count] = (struct rank){ranks.count, first_world_rank, end - first_world_rank};
}

/* Allocates the full capacity at once, so that pointers into per-rank arrays stay valid. Untouched pages are free. */
static void allocate_ranks(void)
{
  ranks.capacity = sim_settings.is_custom_simulator ? MAX_CUSTOM_SIMULATOR_RANKS : actors_get_rank_count();
  ranks.all = g_new0(struct rank, ranks.capacity);
  add_world_ranks();
  ranks.on_deployed();
  ranks.are_deployed = true;
}

/* Returns `name`, interned, with the suffix "#N" from its second use on: a terminated instance's name may be reused. */
static const char* make_unique_name(const char* name)
{
  name = g_intern_string(name);
  int use_count = GPOINTER_TO_INT(g_hash_table_lookup(ranks.instance_counts, name)) + 1;
  g_hash_table_insert(ranks.instance_counts, (char*)name, GINT_TO_POINTER(use_count));
  g_autofree char* numbered_name = g_strdup_printf("%s#%d", name, use_count);
  return use_count == 1 ? name : g_intern_string(numbered_name);
}

void ranks_register_instance(void)
{
  if (!sim_settings.is_custom_simulator || !ranks.are_tracked || actors_get_current_rank() != NO_RANK)
    return;
  if (ranks.all == nullptr)
    allocate_ranks();
  struct instance instance = {make_unique_name(actors_register_instance()), ranks.count};
  add_world_ranks();
  instance.size = ranks.count - instance.first_rank;
  g_array_append_val(ranks.instances, instance);
  for (int world_rank = instance.first_rank; world_rank < ranks.count; world_rank++)
    ranks.all[world_rank].initialized = true;
}

void ranks_stop_tracking(void)
{
  if (ranks.all == nullptr)
    allocate_ranks();
  ranks.are_tracked = false;
}

[[gnu::noinline]] struct rank* ranks_query_current(void)
{
  int world_rank = ranks.are_tracked ? actors_get_current_rank() : NO_RANK;
  if (world_rank == NO_RANK)
    return nullptr;
  if (UNLIKELY(ranks.all == nullptr))
    allocate_ranks();
  ranks_cache_current(&ranks.all[world_rank]);
  return &ranks.all[world_rank];
}

[[gnu::noinline]] struct rank* ranks_query_running(void)
{
  return ranks.are_tracked ? ranks_query_current() : &ranks.all[actors_get_current_rank()];
}
