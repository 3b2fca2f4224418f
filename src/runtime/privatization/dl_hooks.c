#include "runtime/privatization/dl_hooks.h"

#include "runtime/loader/hook.h"
#include "runtime/privatization/copies.h"
#include "runtime/simgrid/actors.h"
#include "runtime/simgrid/computation_timer.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

static struct {
  function original_dlopen;
  function original_dlsym;
  function original_dladdr;
  void* main_handle; /* the result of dlopen(nullptr) */
  GRecMutex lock;    /* a rank's threads may load plugins too */
} dl_hooks;

static struct library* get_program(void)
{
  return libraries_get_all()->pdata[0];
}

/* From SimGrid 4.1 on, global symbols take precedence over a rank's copies. They may belong to a simulator library, or
 * to a copy that another rank has opened with RTLD_GLOBAL. */
static bool can_be_shadowed(void)
{
  for (guint i = 0; i < libraries_get_all()->len; i++) {
    const struct library* library = libraries_get_all()->pdata[i];
    if (library->is_simulator_library ? library->is_copied
                                      : library->file != nullptr && elf_file_has_import(library->file, "dlopen"))
      return true;
  }
  return false;
}

static void* intercept_simgrid_dlopen(const char* path, int flags)
{
  int world_rank = path == nullptr ? NO_RANK : objects_get_rank_by_program_path(path);
  if (world_rank == NO_RANK)
    return dlopen(path, flags);
  g_rec_mutex_lock(&dl_hooks.lock);
  copies_select_libraries();
  struct copy_batch batch = copies_write_batch(get_program(), world_rank);
  flags |= can_be_shadowed() ? RTLD_DEEPBIND : 0;
  g_rec_mutex_unlock(&dl_hooks.lock);
  return copies_load_batch(&batch, path, flags);
}

static int get_calling_rank(uintptr_t caller)
{
  int running_rank = actors_get_current_rank();
  return running_rank != NO_RANK ? running_rank : objects_get_rank_by_address(caller);
}

/* Returns the path to load instead of `name` and fills `batch`, or returns nullptr if `name` needs no redirection. */
static char* prepare_plugin(const char* name, int flags, uintptr_t caller, struct copy_batch* batch)
{
  struct image image;
  struct library* calling_library = image_find_by_address(caller, &image) ? libraries_find_by_image(&image) : nullptr;
  struct library* plugin = calling_library != nullptr ? libraries_find_plugin(calling_library, &image, name) : nullptr;
  copies_select_libraries();
  if (plugin == nullptr || plugin == get_program())
    return nullptr;
  if ((flags & RTLD_GLOBAL) != 0)
    copies_add_to_global_scope(plugin);
  if (!plugin->is_copied && strchr(name, '$') == nullptr)
    return nullptr;
  *batch = copies_write_batch(plugin, batch->world_rank);
  return plugin->is_copied ? copies_get_path(plugin, batch->world_rank) : g_strdup(plugin->path);
}

struct open_result {
  bool is_handled; /* false if the call involves no copy */
  void* handle;
};

[[gnu::noinline]] static struct open_result open_copy(const char* name, int flags, uintptr_t caller)
{
  struct copy_batch batch = {.world_rank = get_calling_rank(caller)};
  if (name == nullptr || *name == '\0' || batch.world_rank == NO_RANK)
    return (struct open_result){};
  int saved_errno = errno;
  bool is_timed = actors_get_current_rank() != NO_RANK;
  if (is_timed)
    computation_timer_pause();
  g_rec_mutex_lock(&dl_hooks.lock);
  g_autofree char* path = prepare_plugin(name, flags, caller, &batch);
  g_rec_mutex_unlock(&dl_hooks.lock);
  if (is_timed)
    computation_timer_resume();
  errno = saved_errno;
  if (path == nullptr)
    return (struct open_result){};
  /* RTLD_DEEPBIND is needed because another rank may have opened its own copy with RTLD_GLOBAL. */
  return (struct open_result){true, copies_load_batch(&batch, path, flags | RTLD_DEEPBIND)};
}

/* dlopen searches the paths of the object that holds its return address. */
static void* intercept_dlopen(const char* name, int flags)
{
  struct open_result result = open_copy(name, flags, (uintptr_t)__builtin_return_address(0));
  if (result.is_handled)
    return result.handle;
  /* NOLINTNEXTLINE(clang-diagnostic-unknown-attributes) */
  [[gnu::musttail]] return ((typeof(&dlopen))dl_hooks.original_dlopen)(name, flags);
}

struct symbol_query {
  void* handle;
  const char* name;
};

[[gnu::noinline]] static struct symbol_query redirect_query(struct symbol_query query, uintptr_t caller)
{
  int world_rank = get_calling_rank(caller);
  if (world_rank == NO_RANK)
    return query;
  g_rec_mutex_lock(&dl_hooks.lock);
  bool is_global = query.handle == RTLD_DEFAULT || query.handle == dl_hooks.main_handle;
  g_autofree char* path = is_global ? copies_find_global_definition(query.name, world_rank) : nullptr;
  query.name = copies_get_symbol_name(query.name, world_rank);
  g_rec_mutex_unlock(&dl_hooks.lock);
  if (path != nullptr) /* the reference keeps the definition loaded, as the loader's own global lookup does */
    query.handle = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
  return query;
}

/* RTLD_DEFAULT and RTLD_NEXT depend on the object that holds the return address. */
static void* intercept_dlsym(void* handle, const char* name)
{
  struct symbol_query query =
      redirect_query((struct symbol_query){handle, name}, (uintptr_t)__builtin_return_address(0));
  /* NOLINTNEXTLINE(clang-diagnostic-unknown-attributes) */
  [[gnu::musttail]] return ((typeof(&dlsym))dl_hooks.original_dlsym)(query.handle, query.name);
}

/* Reports the original's path, since a library may locate its data files relative to it. */
static int intercept_dladdr(const void* address, Dl_info* info)
{
  int found = dladdr(address, info);
  struct image image;
  if (found == 0 || objects_get_rank_by_address((uintptr_t)address) == NO_RANK ||
      !image_find_by_address((uintptr_t)address, &image))
    return found;
  g_rec_mutex_lock(&dl_hooks.lock);
  const struct library* library = libraries_find_by_image(&image);
  g_rec_mutex_unlock(&dl_hooks.lock);
  if (library != nullptr)
    info->dli_fname = library->resolved_name;
  return found;
}

void dl_hooks_add(GArray* hooks)
{
  dl_hooks.main_handle = dlopen(nullptr, RTLD_LAZY);
  const struct hook added[] = {
      {"dlopen",
       &dl_hooks.original_dlopen,
       {[OBJECT_APPLICATION] = (function)intercept_dlopen, [OBJECT_SIMGRID] = (function)intercept_simgrid_dlopen}},
      {"dlsym", &dl_hooks.original_dlsym, {[OBJECT_APPLICATION] = (function)intercept_dlsym}},
      {"dladdr", &dl_hooks.original_dladdr, {[OBJECT_APPLICATION] = (function)intercept_dladdr}},
  };
  g_array_append_vals(hooks, added, G_N_ELEMENTS(added));
}
