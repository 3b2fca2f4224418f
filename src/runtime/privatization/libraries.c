#include "runtime/privatization/libraries.h"

#include "runtime/loader/objects.h"
#include "runtime/privatization/loader_query.h"

#include <string.h>

static struct {
  GPtrArray* all;
  GHashTable* by_name;
  char** initial_environment;
} libraries;

static void destroy_library(void* element)
{
  struct library* library = element;
  g_free(library->resolved_name);
  g_free(library->path);
  g_free(library->origin);
  g_free(library->loaded_name);
  elf_file_destroy(library->file);
  g_ptr_array_unref(library->dependencies);
  g_hash_table_unref(library->plugin_paths);
  g_free(library);
}

void libraries_init(void)
{
  libraries.all = g_ptr_array_new_with_free_func(destroy_library);
  libraries.by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
  libraries.initial_environment = g_get_environ();
}

void libraries_destroy(void)
{
  g_ptr_array_unref(libraries.all);
  g_hash_table_unref(libraries.by_name);
  g_strfreev(libraries.initial_environment);
  libraries = (typeof(libraries)){};
}

static bool is_same_file(const struct stat* left, const struct stat* right)
{
  return left->st_dev == right->st_dev && left->st_ino == right->st_ino &&
         left->st_mtim.tv_sec == right->st_mtim.tv_sec && left->st_mtim.tv_nsec == right->st_mtim.tv_nsec;
}

static bool get_next_shared_image(struct image* image)
{
  while (image_get_next(image)) {
    if (objects_get_rank_by_address((uintptr_t)image->header) < 0)
      return true;
  }
  return false;
}

static bool find_shared_image(const struct stat* file, struct image* image)
{
  struct stat status;
  while (get_next_shared_image(image)) {
    if (stat(image->map->l_name, &status) == 0 && is_same_file(&status, file))
      return true;
  }
  return false;
}

static void add_name(struct library* library, const char* name)
{
  if (library != nullptr && name != nullptr && !g_hash_table_contains(libraries.by_name, name))
    g_hash_table_insert(libraries.by_name, g_strdup(name), library);
}

static void read_file(struct library* library)
{
  library->file = elf_file_read(library->path);
  if (library->file != nullptr)
    add_name(library, library->file->soname);
}

static struct library* find_or_add_library(const char* path, const struct library* parent)
{
  struct stat status;
  if (path == nullptr || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
    return nullptr;
  for (guint i = 0; i < libraries.all->len; i++) {
    if (is_same_file(&status, &((struct library*)libraries.all->pdata[i])->status))
      return libraries.all->pdata[i];
  }
  struct image image = {};
  bool is_loaded = find_shared_image(&status, &image);
  struct library* library = g_new(struct library, 1);
  *library = (struct library){.resolved_name = g_strdup(path),
                              .path = objects_make_absolute_path(path),
                              .status = status,
                              .loaded_name = is_loaded ? g_strdup(image.map->l_name) : nullptr,
                              .is_simulator_library = is_loaded && objects_is_simulator_library(&image),
                              .parent = parent,
                              .plugin_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                              .dependencies = g_ptr_array_new()};
  library->origin = g_path_get_dirname(library->path);
  g_ptr_array_add(libraries.all, library);
  if (!library->is_simulator_library)
    read_file(library);
  return library;
}

/* Returns the library whose soname is `name`, or to which `name` was resolved; nullptr if none. */
static struct library* find_by_name(const char* name)
{
  struct library* library = g_hash_table_lookup(libraries.by_name, name);
  for (struct image image = {}; library == nullptr && get_next_shared_image(&image);) {
    if (strcmp(image_get_name(&image), name) == 0)
      library = find_or_add_library(image.map->l_name, libraries.all->pdata[0]);
  }
  add_name(library, name);
  return library;
}

/* The loader's search results for the dependencies of `library`, and for `plugin_name` unless it is nullptr. */
static GHashTable* query_loader(const struct library* library, const char* plugin_name)
{
  g_autoptr(GString) inherited_rpath = g_string_new(nullptr);
  bool has_runpath = library->file != nullptr && library->file->has_runpath;
  for (const struct library* parent = library->parent; parent != nullptr && !has_runpath; parent = parent->parent) {
    if (parent->file == nullptr || parent->file->rpath == nullptr)
      continue;
    g_autofree char* directories = elf_file_expand_origin(parent->file->rpath, parent->origin);
    g_string_append_printf(inherited_rpath, "%s%s", inherited_rpath->len == 0 ? "" : ":", directories);
  }
  return loader_query_list_dependencies(library->path, plugin_name, inherited_rpath->str,
                                        libraries.initial_environment);
}

/* Most programs need only what the simulator has loaded, so `*list` is queried at the first unknown name. */
static struct library* resolve_dependency(const struct library* root, GHashTable** list,
                                          const struct library* dependent, const char* name)
{
  g_autofree char* expanded = elf_file_expand_origin(name, dependent->origin);
  if (strchr(expanded, '/') != nullptr)
    return find_or_add_library(expanded, dependent);
  struct library* library = find_by_name(name);
  if (library != nullptr)
    return library;
  if (*list == nullptr)
    *list = query_loader(root, nullptr);
  g_autofree char* path = loader_query_find_path(*list, name);
  library = find_or_add_library(path, dependent);
  add_name(library, name);
  return library;
}

/* New libraries are appended to the array, so the traversal is breadth first, like the loader's. */
static void resolve_dependencies(const struct library* root)
{
  g_autoptr(GHashTable) list = nullptr;
  for (guint i = 0; i < libraries.all->len; i++) {
    struct library* dependent = libraries.all->pdata[i];
    while (dependent->file != nullptr && dependent->dependencies->len < dependent->file->needed->len)
      g_ptr_array_add(
          dependent->dependencies,
          resolve_dependency(root, &list, dependent, dependent->file->needed->pdata[dependent->dependencies->len]));
  }
}

struct library* libraries_register_path(const char* path, const struct library* parent)
{
  struct library* library = find_or_add_library(path, parent);
  if (library != nullptr)
    resolve_dependencies(library);
  return library;
}

struct library* libraries_find_plugin(struct library* caller, const struct image* image, const char* name)
{
  g_autofree char* expanded = elf_file_expand_origin(name, caller->origin);
  bool is_path = strchr(expanded, '/') != nullptr;
  if (is_path && strchr(expanded, '$') == nullptr)
    return libraries_register_path(expanded, caller);
  struct library* known = find_by_name(name);
  if (known != nullptr) {
    struct library* current = libraries_register_path(known->path, caller); /* the program may have rebuilt the file */
    return current != nullptr ? current : known;
  }
  if (!g_hash_table_contains(caller->plugin_paths, name)) {
    g_autoptr(GHashTable) list = query_loader(caller, expanded);
    g_hash_table_insert(caller->plugin_paths, g_strdup(name), g_strdup(g_hash_table_lookup(list, expanded)));
  }
  const char* listed = g_hash_table_lookup(caller->plugin_paths, name);
  /* The loader is queried only once, since that starts a process. The program may create the file afterwards. */
  g_autofree char* path = listed != nullptr || is_path ? g_strdup(listed) : image_search_library(image, name);
  return libraries_register_path(path, caller);
}

struct library* libraries_find_by_image(const struct image* image)
{
  if (objects_get_rank_by_program_path(image->map->l_name) >= 0)
    return libraries.all->pdata[0];
  const char* original = objects_get_original_path(image);
  for (guint i = 0; original != nullptr && i < libraries.all->len; i++) {
    struct library* library = libraries.all->pdata[i];
    if (strcmp(library->path, original) == 0)
      return library;
  }
  g_autofree char* path = original != nullptr ? g_strdup(original) : image_get_path(image);
  return libraries_register_path(path, libraries.all->pdata[0]);
}

static void add_unique_library(GPtrArray* closure, struct library* library)
{
  if (library != nullptr && !g_ptr_array_find(closure, library, nullptr))
    g_ptr_array_add(closure, library);
}

void libraries_add_closure(GPtrArray* closure, struct library* library)
{
  guint first_index = closure->len;
  add_unique_library(closure, library);
  for (guint i = first_index; i < closure->len; i++) {
    const GPtrArray* dependencies = ((const struct library*)closure->pdata[i])->dependencies;
    for (guint j = 0; j < dependencies->len; j++)
      add_unique_library(closure, dependencies->pdata[j]);
  }
}

void libraries_read_file(struct library* library)
{
  if (library->file == nullptr)
    read_file(library);
  resolve_dependencies(library);
}

const GPtrArray* libraries_get_all(void)
{
  return libraries.all;
}
