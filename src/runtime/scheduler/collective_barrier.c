#include "runtime/scheduler/collective_barrier.h"

#include "runtime/conformance/requests/request.h"
#include "runtime/scheduler/collective_membership.h"

static struct barriers {
  struct collective_tracker tracker;
  GHashTable* closed; /* by id; a mismatched barrier stays closed when it is complete */
} barriers;

void collective_barrier_init(void)
{
  barriers.closed = g_hash_table_new(g_int64_hash, g_int64_equal);
  collective_tracker_init(&barriers.tracker);
}

static void free_if_complete([[maybe_unused]] gpointer id, gpointer barrier, [[maybe_unused]] gpointer data)
{
  if (((struct collective_instance*)barrier)->missing_count == 0)
    collective_tracker_free_instance(&barriers.tracker, barrier);
}

void collective_barrier_destroy(void)
{
  g_hash_table_foreach(barriers.closed, free_if_complete, nullptr);
  g_hash_table_destroy(barriers.closed);
  collective_tracker_destroy(&barriers.tracker);
  barriers = (struct barriers){};
}

/* Other ranks may run. */
static void open_barrier(struct collective_instance* barrier)
{
  g_hash_table_remove(barriers.closed, &barrier->id);
  for (int comm_rank = 0; comm_rank < barrier->member_count; comm_rank++) {
    if (barrier->arrivals[comm_rank]->waiter != nullptr)
      request_signal_event(barrier->arrivals[comm_rank]->waiter);
  }
  collective_tracker_free_instance(&barriers.tracker, barrier);
}

/* The members of an intercommunicator denote one root by different arguments. */
static int get_common_root(const struct call* call)
{
  return call_has_parameter(call, P_ROOT) && !call_get_communicator(call)->is_inter ? call_get_int(call, P_ROOT)
                                                                                    : NO_ROOT;
}

uint64_t collective_barrier_add_member(const struct call* call, struct request* waiter)
{
  struct collective_membership membership = collective_membership_find_for_call(call);
  if (membership.key.size < 2)
    return 0;
  if (waiter != nullptr)
    request_add_event(waiter);
  struct collective_arrival arrival = {.world_rank = call_get_world_rank(call),
                                       .call_id = (int)call->row->id,
                                       .root = get_common_root(call),
                                       .waiter = waiter};
  struct collective_instance* barrier = collective_tracker_add_arrival(&barriers.tracker, membership, arrival);
  uint64_t barrier_id = barrier->id;
  if (barrier->missing_count == 0 && !barrier->is_mismatched)
    open_barrier(barrier);
  else
    g_hash_table_insert(barriers.closed, &barrier->id, barrier);
  return barrier_id;
}

const struct collective_instance* collective_barrier_find_closed(uint64_t barrier_id)
{
  return g_hash_table_lookup(barriers.closed, &barrier_id);
}

bool collective_barrier_is_optional(const struct collective_instance* barrier)
{
  return call_row_has_flag(&call_rows[barrier->call_id], FLAG_ONE_WAY | FLAG_OFTEN_LOCAL);
}

static const struct collective_arrival* find_arrival(const struct collective_instance* barrier, int world_rank)
{
  for (int comm_rank = 0; comm_rank < barrier->member_count; comm_rank++) {
    if (barrier->arrivals[comm_rank] != nullptr && barrier->arrivals[comm_rank]->world_rank == world_rank)
      return barrier->arrivals[comm_rank];
  }
  return nullptr;
}

int collective_barrier_find_blocking_rank(const struct collective_instance* barrier, int waiting_world_rank)
{
  const struct collective_arrival* own = find_arrival(barrier, waiting_world_rank);
  for (int comm_rank = 0; own != nullptr && comm_rank < barrier->member_count; comm_rank++) {
    const struct collective_arrival* arrival = barrier->arrivals[comm_rank];
    if (arrival == nullptr)
      return barrier->sequence->members[comm_rank].world_rank;
    if (arrival->call_id != own->call_id || arrival->root != own->root)
      return arrival->world_rank;
  }
  return NO_RANK;
}
