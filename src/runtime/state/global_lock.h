/* Protects all state of the module from other threads, and from a signal handler that would write a report. The mutex
 * is locked only once the process has several threads. A handler that interrupts the lock holder stores its signal in
 * `deferred_signal`, and global_lock_release raises it again. */
#ifndef SMPI_LEAKS_STATE_GLOBAL_LOCK_H
#define SMPI_LEAKS_STATE_GLOBAL_LOCK_H

#include "common/branch_hints.h"

#include <assert.h>
#include <glib.h>
#include <pthread.h>
#include <signal.h>
#include <sys/single_threaded.h>

extern pthread_mutex_t global_lock_mutex;

/* Whether this thread holds the lock, and the signal to raise when it releases the lock, or 0. */
extern thread_local volatile sig_atomic_t global_lock_is_held;
extern thread_local volatile sig_atomic_t deferred_signal;

void global_lock_init(void);

/* Equivalent to global_lock_acquire if the process has one thread. */
static inline void global_lock_acquire_single_threaded(void)
{
  assert(!global_lock_is_held);
  global_lock_is_held = true;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

static inline void global_lock_acquire(void)
{
  global_lock_acquire_single_threaded();
  if (UNLIKELY(!__libc_single_threaded))
    pthread_mutex_lock(&global_lock_mutex);
}

static inline void global_lock_release(void)
{
  assert(global_lock_is_held);
  if (UNLIKELY(!__libc_single_threaded))
    pthread_mutex_unlock(&global_lock_mutex);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  global_lock_is_held = false;
  if (UNLIKELY(deferred_signal != 0))
    raise(deferred_signal);
}

#endif
