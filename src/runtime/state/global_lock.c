#include "runtime/state/global_lock.h"

#include <pthread.h>

pthread_mutex_t global_lock_mutex = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
thread_local volatile sig_atomic_t global_lock_is_held;
thread_local volatile sig_atomic_t deferred_signal;

void global_lock_init(void)
{
  /* A child process must not inherit a locked mutex. */
  pthread_atfork(global_lock_acquire, global_lock_release, global_lock_release);
}
