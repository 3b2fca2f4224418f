#include "runtime/scheduler/comm_frees.h"

#include "runtime/scheduler/choices.h"
#include "runtime/scheduler/collective_barrier.h"
#include "runtime/scheduler/delays.h"
#include "runtime/scheduler/wait_reasons.h"
#include "runtime/simgrid/sim_control.h"

/* In seconds. A polling rank is never blocked, so only the timeout ends a free that such a rank never calls. */
static constexpr double FIRST_CHECK_INTERVAL = 1e-3;
static constexpr double STALL_TIMEOUT = 1000;

struct free_waiter {
  struct rank_waiter rank_waiter;
  GList link; /* in comm_frees.waiters */
  bool is_waiting;
};

static struct comm_frees {
  struct free_waiter* ranks;      /* by world rank */
  GQueue waiters;                 /* only its head checks for a stall */
  GHashTable* waiters_by_barrier; /* by id: a GSList of struct free_waiter */
  GHashTable* stalled_barriers;   /* the ids of those that were incomplete at the stall, and still are */
  bool has_stalled;
  bool has_deadlock;
  void (*save_state)(void);
} comm_frees;

void comm_frees_init(int rank_count)
{
  comm_frees.ranks = g_new0(struct free_waiter, rank_count);
  comm_frees.waiters_by_barrier = g_hash_table_new(nullptr, nullptr);
  comm_frees.stalled_barriers = g_hash_table_new(nullptr, nullptr);
}

void comm_frees_destroy(void)
{
  g_list_free_full(g_hash_table_get_values(comm_frees.waiters_by_barrier), (GDestroyNotify)g_slist_free);
  g_hash_table_destroy(comm_frees.waiters_by_barrier);
  g_hash_table_destroy(comm_frees.stalled_barriers);
  g_free(comm_frees.ranks);
  comm_frees = (struct comm_frees){};
}

void comm_frees_set_stall_callback(void (*save_state)(void))
{
  comm_frees.save_state = save_state;
}

bool comm_frees_has_deadlock(void)
{
  return comm_frees.has_deadlock;
}

/* Frees the list `released`. Other ranks run during each wake-up, so the queue is updated first. */
static void release_waiters(GSList* released)
{
  const GList* old_head = comm_frees.waiters.head;
  for (const GSList* link = released; link != nullptr; link = link->next) {
    struct free_waiter* waiter = link->data;
    waiter->is_waiting = false;
    g_queue_unlink(&comm_frees.waiters, &waiter->link);
  }
  if (comm_frees.waiters.head != old_head && comm_frees.waiters.head != nullptr)
    released = g_slist_prepend(released, comm_frees.waiters.head->data);
  for (const GSList* link = released; link != nullptr; link = link->next)
    sim_control_wake_rank(&((struct free_waiter*)link->data)->rank_waiter);
  g_slist_free(released);
}

static void end_stall(bool are_all_blocked)
{
  comm_frees.has_stalled = true;
  if (are_all_blocked)
    comm_frees.save_state();
  GSList* released = nullptr;
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, comm_frees.waiters_by_barrier);
  for (gpointer barrier_id, list; g_hash_table_iter_next(&iterator, &barrier_id, &list);
       g_hash_table_iter_remove(&iterator)) {
    released = g_slist_concat(list, released);
    if (are_all_blocked)
      g_hash_table_add(comm_frees.stalled_barriers, barrier_id);
  }
  release_waiters(released);
}

/* A rank that resumes at the time of a check has no action in progress, so a stall requires two consecutive checks. */
static void wait_for_release(struct free_waiter* waiter)
{
  bool was_idle = false;
  uint64_t activity_count = 0;
  for (double interval = FIRST_CHECK_INTERVAL; waiter->is_waiting;) {
    bool is_stall_detector = comm_frees.waiters.head == &waiter->link;
    sim_control_block_rank(&waiter->rank_waiter, is_stall_detector ? interval : NO_TIMEOUT);
    if (!is_stall_detector || !waiter->is_waiting)
      continue;
    bool is_idle = sim_control_count_activities() == 0;
    bool are_all_blocked = is_idle && was_idle && activity_count == delays_get_activity_count();
    if (are_all_blocked || interval > STALL_TIMEOUT + delays_get_max_inactivity())
      end_stall(are_all_blocked);
    was_idle = is_idle;
    activity_count = delays_get_activity_count();
    interval *= 2;
  }
}

static void wait_at_barrier(int world_rank, uint64_t barrier_id)
{
  struct free_waiter* waiter = &comm_frees.ranks[world_rank];
  waiter->link = (GList){waiter};
  waiter->is_waiting = true;
  g_queue_push_tail_link(&comm_frees.waiters, &waiter->link);
  gpointer key = GSIZE_TO_POINTER(barrier_id);
  g_hash_table_insert(comm_frees.waiters_by_barrier, key,
                      g_slist_prepend(g_hash_table_lookup(comm_frees.waiters_by_barrier, key), waiter));
  wait_reasons_set_reason(world_rank, (struct wait_reason){NO_RANK, .barrier_id = barrier_id});
  wait_for_release(waiter);
  wait_reasons_set_reason(world_rank, NO_WAIT_REASON);
}

static void release_barrier(uint64_t barrier_id)
{
  gpointer key = GSIZE_TO_POINTER(barrier_id);
  comm_frees.has_deadlock |=
      g_hash_table_remove(comm_frees.stalled_barriers, key) && g_hash_table_size(comm_frees.stalled_barriers) == 0;
  gpointer released = nullptr;
  if (g_hash_table_steal_extended(comm_frees.waiters_by_barrier, key, nullptr, &released))
    release_waiters(released);
}

/* MPI calls the delete callbacks of attributes in any order, so a free in a callback does not wait. */
call_result comm_frees_handle_free(const struct call* call)
{
  const struct call_context* context = &call->context;
  if (context->rank->finalizing)
    return call_forward_from_scheduler(call);
  bool should_wait = choices_should_synchronize() && !comm_frees.has_stalled && context->activation.outer == nullptr;
  uint64_t barrier_id = collective_barrier_add_member(call, nullptr);
  const struct collective_instance* barrier = collective_barrier_find_closed(barrier_id);
  if (barrier == nullptr || barrier->missing_count == 0)
    release_barrier(barrier_id);
  else if (should_wait)
    wait_at_barrier(call_get_world_rank(call), barrier_id);
  return call_forward_from_scheduler(call);
}
