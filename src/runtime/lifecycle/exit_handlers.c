#include "runtime/lifecycle/exit_handlers.h"

#include "runtime/loader/rebind.h"
#include "runtime/simgrid/sim_settings.h"
#include "runtime/state/global_lock.h"
#include "runtime/state/ranks.h"

typedef void exit_callback(void* argument);

/* The C++ ABI, for which glibc has no header. `library` is the address of an object's __dso_handle.
 * NOLINTBEGIN(bugprone-reserved-identifier) */
int __cxa_atexit(exit_callback* callback, void* argument, void* library);
int __cxa_thread_atexit_impl(exit_callback* callback, void* argument, void* library);
void __cxa_finalize(void* library);
/* NOLINTEND(bugprone-reserved-identifier) */

struct exit_handler {
  exit_callback* callback;
  void* argument;
  void* library;
};

/* In the order of execution. */
enum handler_list { LIST_THREAD_LOCAL, LIST_STATIC, LIST_COUNT };

struct rank_handlers {
  GSList* lists[LIST_COUNT]; /* of struct exit_handler, newest first */
  bool has_process_handler;
};

static struct {
  struct rank_handlers* by_rank; /* nullptr until the first registration */
  function originals[3];         /* of the hooks */
} exit_handlers;

/* Returns nullptr outside a rank. */
static struct rank_handlers* get_current_handlers(void)
{
  if (global_lock_is_held)
    return nullptr;
  global_lock_acquire();
  const struct rank* rank = ranks_get_current();
  global_lock_release();
  if (rank == nullptr)
    return nullptr;
  if (exit_handlers.by_rank == nullptr)
    exit_handlers.by_rank = g_new0(struct rank_handlers, ranks.capacity);
  return &exit_handlers.by_rank[rank->world_rank];
}

/* Removes the newest handler for `library`, or for any if that is nullptr. Returns false if there is none. */
static bool pop_handler(struct rank_handlers* handlers, const void* library, struct exit_handler* handler)
{
  for (enum handler_list list = 0; list < LIST_COUNT; list++) {
    for (GSList** link = &handlers->lists[list]; *link != nullptr; link = &(*link)->next) {
      *handler = *(struct exit_handler*)(*link)->data;
      if (library == nullptr || handler->library == library) {
        g_free((*link)->data);
        *link = g_slist_delete_link(*link, *link);
        return true;
      }
    }
  }
  return false;
}

/* A handler may register further ones, or call exit. */
static void run_handlers(struct rank_handlers* handlers, const void* library)
{
  struct exit_handler handler;
  while (pop_handler(handlers, library, &handler))
    handler.callback(handler.argument);
}

static void run_remaining_handlers(void* handlers)
{
  run_handlers(handlers, nullptr);
}

/* Without privatization a static object is shared, but each rank calls atexit, which passes no argument, for itself. */
static bool belongs_to_one_rank(struct exit_handler handler)
{
  struct image image;
  if (sim_settings.is_custom_simulator || !image_find_by_address((uintptr_t)handler.library, &image))
    return false;
  global_lock_acquire();
  bool is_private = !objects_is_shared_static(handler.library) ||
                    (handler.argument == nullptr && objects_register_image(&image)->is_program);
  global_lock_release();
  return is_private;
}

/* Returns false if the handler is not the calling rank's. */
static bool add_handler(enum handler_list list, struct exit_handler handler)
{
  struct rank_handlers* handlers = get_current_handlers();
  if (handlers == nullptr || !belongs_to_one_rank(handler))
    return false;
  if (!handlers->has_process_handler)
    handlers->has_process_handler = __cxa_atexit(run_remaining_handlers, handlers, nullptr) == 0;
  handlers->lists[list] = g_slist_prepend(handlers->lists[list], g_memdup2(&handler, sizeof handler));
  return true;
}

static int intercept_atexit(exit_callback* callback, void* argument, void* library)
{
  return add_handler(LIST_STATIC, (struct exit_handler){callback, argument, library})
             ? 0
             : __cxa_atexit(callback, argument, library);
}

/* Only ranks with their own copy of the object have their own thread-local variables. */
static int intercept_thread_atexit(exit_callback* callback, void* argument, void* library)
{
  bool is_added = sim_settings.privatization == PRIVATIZATION_DLOPEN &&
                  add_handler(LIST_THREAD_LOCAL, (struct exit_handler){callback, argument, library});
  return is_added ? 0 : __cxa_thread_atexit_impl(callback, argument, library);
}

void exit_handlers_finalize_library(void* library)
{
  struct rank_handlers* handlers = get_current_handlers();
  if (handlers != nullptr)
    run_handlers(handlers, library);
  __cxa_finalize(library);
}

static void skip_destructor(void) {}

/* Each entry is replaced first, since the loader runs the array again when the process exits. Every object has one
 * entry of the compiler's, which does not justify a change of the page protection. */
static void run_destructor_functions(const struct image* image)
{
  function* entries = (function*)(image->map->l_addr + image_get_dynamic_value(image, DT_FINI_ARRAY));
  size_t count = image_get_dynamic_value(image, DT_FINI_ARRAYSZ) / sizeof *entries;
  for (size_t i = count > 1 ? count : 0; i-- > 0;) {
    function destructor = entries[i];
    if (rebind_replace_pointer(image, &entries[i], skip_destructor))
      destructor();
  }
}

void exit_handlers_run_all(uintptr_t program_address)
{
  struct rank_handlers* handlers = get_current_handlers();
  struct image image;
  if (handlers == nullptr)
    return;
  run_handlers(handlers, nullptr);
  /* The libraries of a copy of the program follow it in load order. */
  int world_rank = (int)(handlers - exit_handlers.by_rank);
  if (objects_get_rank_by_address(program_address) != world_rank || !image_find_by_address(program_address, &image))
    return;
  do {
    int owner_rank = objects_get_rank_by_address((uintptr_t)image.header);
    if (owner_rank >= 0 && owner_rank != world_rank)
      break;
    if (owner_rank == world_rank && objects_get_role(&image) == OBJECT_APPLICATION)
      run_destructor_functions(&image);
  } while (image_get_next(&image));
}

void exit_handlers_add_hooks(GArray* hooks)
{
  function* originals = exit_handlers.originals;
  const struct hook added[] = {
      {"__cxa_atexit", &originals[0], {[OBJECT_APPLICATION] = (function)intercept_atexit}},
      {"__cxa_thread_atexit", &originals[1], {[OBJECT_APPLICATION] = (function)intercept_thread_atexit}},
      {"__cxa_thread_atexit_impl", &originals[2], {[OBJECT_APPLICATION] = (function)intercept_thread_atexit}},
  };
  g_array_append_vals(hooks, added, G_N_ELEMENTS(added));
}
