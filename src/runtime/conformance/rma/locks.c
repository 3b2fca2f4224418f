#include "runtime/conformance/rma/locks.h"

#include "runtime/simgrid/sim_control.h"
#include "runtime/state/ranks.h"

static constexpr double BYPASS_SECONDS = 1e-3;

struct lock_waiter {
  struct rank_waiter rank_waiter;
  int lock_type;
  bool is_admitted;
};

static struct {
  struct lock_waiter* waiters; /* by world rank */
} locks;

void locks_init(int rank_count)
{
  locks.waiters = g_new0(struct lock_waiter, rank_count);
}

void locks_destroy(void)
{
  g_clear_pointer(&locks.waiters, g_free);
}

/* Waking a rank yields, so `lock` is updated first. */
static void admit_waiters(struct target_lock* lock, int lock_type)
{
  GQueue admitted = G_QUEUE_INIT;
  for (guint remaining_count = lock->waiters.length; remaining_count > 0; remaining_count--) {
    struct lock_waiter* waiter = g_queue_pop_head(&lock->waiters);
    waiter->is_admitted = waiter->lock_type == lock_type;
    g_queue_push_tail(waiter->is_admitted ? &admitted : &lock->waiters, waiter);
  }
  lock->lock_type = lock_type;
  lock->holder_count += (int)admitted.length;
  for (struct lock_waiter* waiter; (waiter = g_queue_pop_head(&admitted)) != nullptr;)
    sim_control_wake_rank(&waiter->rank_waiter);
}

void locks_acquire_target(struct target_lock* lock, int lock_type)
{
  if (lock->holder_count == 0 || (lock->lock_type == lock_type && g_queue_is_empty(&lock->waiters))) {
    lock->lock_type = lock_type;
    lock->holder_count++;
    return;
  }
  struct lock_waiter* waiter = &locks.waiters[ranks_get_running()->world_rank];
  waiter->lock_type = lock_type;
  waiter->is_admitted = false;
  g_queue_push_tail(&lock->waiters, waiter);
  if (lock_type == MPI_LOCK_SHARED && lock->lock_type == MPI_LOCK_SHARED) {
    sim_control_block_rank(&waiter->rank_waiter, BYPASS_SECONDS * (lock->bypass_count + 1));
    if (!waiter->is_admitted && lock->lock_type == MPI_LOCK_SHARED) {
      lock->bypass_count++;
      admit_waiters(lock, MPI_LOCK_SHARED);
    }
  }
  while (!waiter->is_admitted)
    sim_control_block_rank(&waiter->rank_waiter, NO_TIMEOUT);
}

void locks_release_target(struct target_lock* lock)
{
  if (--lock->holder_count != 0 || g_queue_is_empty(&lock->waiters))
    return;
  lock->bypass_count = 0;
  admit_waiters(lock, ((const struct lock_waiter*)g_queue_peek_head(&lock->waiters))->lock_type);
}
