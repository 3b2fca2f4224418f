#include "runtime/state/threads.h"

#include "runtime/loader/hook.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <threads.h>

/* A thread belongs to the rank that created it. The exception is the thread pool of a runtime library such as OpenMP's:
 * all ranks that are scheduled on the creating thread share it, so it belongs to the one that is running there. */
struct thread_owner {
  struct rank* rank;
  void* const* running_context; /* for a pool thread: the creating thread's context variable; else nullptr */
};

struct thread_start {
  function routine;
  void* argument;
  struct thread_owner owner;
};

static thread_local struct thread_owner thread_owner;

/* The threads that have a rank as their owner, belong to no pool, and have not returned. */
static atomic_int running_thread_count;

/* The hooked functions. */
static struct {
  function pthread_create;
  function thrd_create;
} originals;

[[gnu::noinline]] struct rank* threads_get_owner_rank(void)
{
  if (!ranks.are_tracked)
    return nullptr;
  if (thread_owner.running_context == nullptr)
    return thread_owner.rank;
  int world_rank = actors_get_rank_by_context(*thread_owner.running_context);
  return world_rank == NO_RANK ? nullptr : &ranks.all[world_rank];
}

bool threads_has_running_thread(void)
{
  return running_thread_count != 0;
}

static void add_to_running_count(struct thread_owner owner, int increment)
{
  if (owner.rank != nullptr && owner.running_context == nullptr)
    running_thread_count += increment;
}

/* Reverses create_thread_start, if the thread could not be created. */
static void discard_thread_start(struct thread_start* start)
{
  add_to_running_count(start->owner, -1);
  free(start);
}

/* Frees the struct thread_start at `context`, assigns its owner to the calling thread, and returns a copy of it. */
static struct thread_start consume_thread_start(void* context)
{
  struct thread_start start = *(struct thread_start*)context;
  free(context);
  thread_owner = start.owner;
  return start;
}

static void* run_posix_thread(void* context)
{
  struct thread_start start = consume_thread_start(context);
  void* result = ((void* (*)(void*))start.routine)(start.argument);
  add_to_running_count(start.owner, -1);
  return result;
}

static int run_c11_thread(void* context)
{
  struct thread_start start = consume_thread_start(context);
  int result = ((thrd_start_t)start.routine)(start.argument);
  add_to_running_count(start.owner, -1);
  return result;
}

/* Whether the code at `caller` creates pool threads. The C++ library creates std::threads, which are the program's. */
static bool is_thread_pool_creator(uintptr_t caller)
{
  struct image image;
  return image_find_by_address(caller, &image) && objects_get_role(&image) == OBJECT_RUNTIME &&
         !g_str_has_prefix(image_get_name(&image), "libstdc++") && !g_str_has_prefix(image_get_name(&image), "libc++");
}

/* Returns nullptr if malloc fails. `caller` is the return address of the call that creates the thread. */
static struct thread_start* create_thread_start(function routine, void* argument, const void* caller)
{
  struct thread_start* start = malloc(sizeof *start);
  if (start == nullptr)
    return nullptr;
  *start = (struct thread_start){routine, argument, thread_owner};
  if (actors_current_context != nullptr) {
    start->owner = (struct thread_owner){ranks_get_current(), nullptr};
    if (start->owner.rank != nullptr && is_thread_pool_creator((uintptr_t)caller))
      start->owner.running_context = &actors_current_context;
  }
  add_to_running_count(start->owner, 1);
  return start;
}

static int create_posix_thread(pthread_t* thread, const pthread_attr_t* attributes, void* (*routine)(void*),
                               void* argument)
{
  struct thread_start* start = create_thread_start((function)routine, argument, __builtin_return_address(0));
  if (start == nullptr)
    return EAGAIN;
  int error = ((typeof(&pthread_create))originals.pthread_create)(thread, attributes, run_posix_thread, start);
  if (error != 0)
    discard_thread_start(start);
  return error;
}

/* The C library's thrd_create does not call the exported pthread_create. */
static int create_c11_thread(thrd_t* thread, thrd_start_t routine, void* argument)
{
  struct thread_start* start = create_thread_start((function)routine, argument, __builtin_return_address(0));
  if (start == nullptr)
    return thrd_nomem;
  int status = ((typeof(&thrd_create))originals.thrd_create)(thread, run_c11_thread, start);
  if (status != thrd_success)
    discard_thread_start(start);
  return status;
}

void threads_add_hooks(GArray* hooks)
{
  const struct hook thread_hooks[] = {
      {"pthread_create", &originals.pthread_create, {(function)create_posix_thread, (function)create_posix_thread}},
      {"thrd_create", &originals.thrd_create, {(function)create_c11_thread, (function)create_c11_thread}},
  };
  g_array_append_vals(hooks, thread_hooks, G_N_ELEMENTS(thread_hooks));
}
