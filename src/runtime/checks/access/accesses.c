#include "runtime/checks/access/accesses.h"

#include "runtime/checks/access/shadow_memory.h"
#include "runtime/state/global_lock.h"
#include "runtime/state/threads.h"

#include <errno.h>

static const char* const accessor_names[ACCESSOR_COUNT] = {
#define BEFORE(symbol, name, ...) name,
#define AFTER BEFORE
#include "common/watch/library_calls.def"
#undef BEFORE
#undef AFTER
    [ACCESSOR_LOAD] = "a load", [ACCESSOR_STORE] = "a store"};

struct access_state access_state;

void accesses_init(access_check* check)
{
  access_state.check = check;
}

void accesses_destroy(void)
{
  shadow_memory_destroy();
  access_state = (struct access_state){};
}

/* Returns true for an access by a callback, such as a user-defined operator, or by a thread that a callback may have
 * started. The frame of a call that an exception or a longjmp has exited is below `frame`, or has been overwritten. */
static bool is_inside_mpi(const struct rank* rank, const uintptr_t* frame)
{
  bool is_on_rank_stack = actors_current_context != nullptr;
  return call_context_get_suspended(rank) != nullptr &&
         (!is_on_rank_stack || processor_get_frame_pointer(frame) < processor_get_frame_pointer(rank->current.frame));
}

static void dispatch_access(struct access_site site, struct strided_range range, enum access_kind kind)
{
  struct rank* rank = threads_get_current_rank();
  if (rank == nullptr || (rank->current.context != nullptr && is_inside_mpi(rank, site.frame)))
    return;
  stack_id* root = &access_state.roots[site.accessor];
  if (*root == 0)
    *root = stacks_add_root(accessor_names[site.accessor], nullptr);
  struct call_context context = {.activation = {site.frame}, .rank = rank, .root = *root};
  struct interval bytes;
  interval_set_range(&bytes, range);
  access_state.check(&context, &bytes, kind);
}

void accesses_check_range(struct access_site site, uintptr_t address, size_t size, enum access_kind kind)
{
  /* The lock is held if the module has called the allocator of the application, or a signal handler has interrupted the
   * module. */
  if (size == 0 || !shadow_memory_can_conflict(address, size, kind) || global_lock_is_held)
    return;
  int saved_errno = errno;
  global_lock_acquire();
  dispatch_access(site, (struct strided_range){(int64_t)address, (int64_t)size, 0, 1}, kind);
  global_lock_release();
  errno = saved_errno;
}

void accesses_check_instrumented(uintptr_t address, size_t size, enum access_kind kind, const uintptr_t* frame)
{
  if (kind == ACCESS_STORE)
    accesses_check_range((struct access_site){ACCESSOR_STORE, frame}, address, size, ACCESS_ASSIGNMENT);
  else
    accesses_check_range((struct access_site){ACCESSOR_LOAD, frame}, address, size, kind);
}
