#include "runtime/privatization/copies.h"

#include "common/errors.h"
#include "runtime/loader/objects.h"
#include "runtime/privatization/copy_policy.h"
#include "runtime/privatization/elf_copy.h"
#include "runtime/simgrid/log.h"
#include "runtime/simgrid/sim_settings.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SUFFIX_CAPACITY = 24 };

static struct {
  struct library* program;
  GPtrArray* program_arguments;
  GPtrArray* global_scope;
  guint linked_library_count; /* the program and its dependencies, which start global_scope */
  guint decided_count;        /* of libraries_get_all() */
  GHashTable* written_paths;
  bool is_module_linked;
} copies;

static bool is_original_used(const struct library* library, int world_rank)
{
  return copies.is_module_linked && world_rank == 0 && library->loaded_name != nullptr;
}

char* copies_get_path(const struct library* library, int world_rank)
{
  if (library == copies.program)
    return objects_get_program_copy_path(world_rank);
  return is_original_used(library, world_rank) ? g_strdup(library->loaded_name)
                                               : objects_get_library_copy_path(library->path, world_rank);
}

static const char* format_suffix(char suffix[SUFFIX_CAPACITY], int world_rank)
{
  g_snprintf(suffix, SUFFIX_CAPACITY, ".rank%d", world_rank);
  return world_rank == 0 ? "" : suffix;
}

const char* copies_get_symbol_name(const char* symbol, int world_rank)
{
  if (!g_hash_table_contains(copy_policy_get_private_symbols(), symbol))
    return symbol;
  g_autofree char* renamed = g_strconcat(symbol, format_suffix((char[SUFFIX_CAPACITY]){}, world_rank), nullptr);
  return g_intern_string(renamed);
}

/* Whether the running rank has loaded its copy of `library` at `path`. Scanning the images takes time linear in the
 * rank count, so it is done only for a plugin, which may have been closed. */
static bool is_loaded(const struct library* library, const char* path)
{
  guint index = 0;
  if (g_ptr_array_find(copies.global_scope, library, &index) && index < copies.linked_library_count)
    return true;
  for (struct image image = {}; g_hash_table_contains(copies.written_paths, path) && image_get_next(&image);) {
    if (strcmp(image.map->l_name, path) == 0)
      return true;
  }
  return false;
}

static bool has_export(const struct library* library, const char* symbol)
{
  return library->file != nullptr && g_hash_table_contains(library->file->exports, symbol);
}

static char* find_definition(const char* symbol, int world_rank, guint first_index)
{
  for (guint i = first_index; i < copies.global_scope->len; i++) {
    const struct library* library = copies.global_scope->pdata[i];
    if (!has_export(library, symbol))
      continue;
    g_autofree char* path = library->is_copied ? copies_get_path(library, world_rank) : nullptr;
    if (path == nullptr || is_original_used(library, world_rank) || is_loaded(library, path))
      return g_steal_pointer(&path);
  }
  return nullptr;
}

char* copies_find_global_definition(const char* symbol, int world_rank)
{
  return find_definition(symbol, world_rank, 0);
}

void copies_add_to_global_scope(struct library* library)
{
  libraries_add_closure(copies.global_scope, library);
}

static bool is_defined_in_scope(const GPtrArray* scope, const char* symbol)
{
  for (guint i = 0; i < scope->len; i++) {
    if (has_export(scope->pdata[i], symbol))
      return true;
  }
  return copy_policy_is_global_symbol(symbol);
}

/* Takes ownership of `path`, which may be nullptr. */
static void add_dependency(struct elf_changes* changes, char* path)
{
  if (path != nullptr && !g_ptr_array_find_with_equal_func(changes->added_dependencies, path, g_str_equal, nullptr))
    g_ptr_array_add(changes->added_dependencies, path);
  else
    g_free(path);
}

/* Turns into an import each of `variables` that a copy defines in the global scope at or after `first_index`. */
static void import_overridden_variables(struct elf_changes* changes, const GPtrArray* variables, int world_rank,
                                        guint first_index)
{
  for (guint i = 0; i < variables->len; i++) {
    g_autofree char* path = find_definition(variables->pdata[i], world_rank, first_index);
    if (path == nullptr)
      continue;
    g_hash_table_add(changes->undefined, variables->pdata[i]);
    add_dependency(changes, copies_find_global_definition(variables->pdata[i], world_rank));
  }
}

/* The loader's global scope serves all ranks, so a plugin, or a library that it needs, must link the copies that it
 * would find there in a separate process. */
static void bind_to_global_scope(struct elf_changes* changes, const struct elf_file* file, const GPtrArray* scope,
                                 int world_rank)
{
  for (guint i = 0; i < file->imports->len; i++) {
    if (!is_defined_in_scope(scope, file->imports->pdata[i]))
      add_dependency(changes, copies_find_global_definition(file->imports->pdata[i], world_rank));
  }
  import_overridden_variables(changes, file->weak_variables, world_rank, 0);
  /* By default an executable exports a variable only if one of its libraries uses the name too. */
  import_overridden_variables(changes, file->global_variables, world_rank, 1);
}

/* `scope` is the library that is being opened, followed by its dependencies. */
static void write_copy(const struct library* library, const GPtrArray* scope, int world_rank, const char* path)
{
  g_autoptr(GHashTable) replacements = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, g_free);
  for (guint i = 0; i < library->dependencies->len; i++) {
    const struct library* needed = library->dependencies->pdata[i];
    if (needed != nullptr && needed->is_copied)
      g_hash_table_insert(replacements, library->file->needed->pdata[i], copies_get_path(needed, world_rank));
  }
  /* SMPI's copy of the program is in another directory, so $ORIGIN must be replaced. */
  if (library == copies.program && g_hash_table_size(replacements) == 0 && !library->file->uses_origin &&
      g_hash_table_size(copy_policy_get_private_symbols()) == 0)
    return;
  g_autoptr(GPtrArray) added_dependencies = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) undefined = g_hash_table_new(g_str_hash, g_str_equal);
  struct elf_changes changes = {
      .replacements = replacements,
      .added_dependencies = added_dependencies,
      .undefined = undefined,
      .renamed = copy_policy_get_private_symbols(),
      .suffix = format_suffix((char[SUFFIX_CAPACITY]){}, world_rank),
      .origin = library->origin,
      .only_loaded_part =
          library->has_retained_copy && !sim_settings.keeps_temporary_files && copy_policy_must_strip_copies(),
  };
  if (scope->pdata[0] != copies.program)
    bind_to_global_scope(&changes, library->file, scope, world_rank);
  if (!elf_copy_write(library->file, &changes, path))
    fatal_error("cannot copy %s to %s: %s", library->path, path, g_strerror(errno));
  log_print_debug("rank %d: copied %s to %s", world_rank, library->path, path);
}

struct copy_batch copies_write_batch(struct library* library, int world_rank)
{
  struct copy_batch batch = {world_rank, g_ptr_array_new(), g_ptr_array_new_with_free_func(g_free)};
  g_autoptr(GPtrArray) scope = g_ptr_array_new();
  libraries_add_closure(scope, library);
  for (guint i = 0; i < scope->len; i++) {
    struct library* member = scope->pdata[i];
    g_autofree char* path =
        member->is_copied && !is_original_used(member, world_rank) ? copies_get_path(member, world_rank) : nullptr;
    if (path == nullptr || (library != copies.program && is_loaded(member, path)))
      continue;
    write_copy(member, scope, world_rank, path);
    g_hash_table_add(copies.written_paths, g_strdup(path));
    g_ptr_array_add(batch.libraries, member);
    g_ptr_array_add(batch.paths, g_steal_pointer(&path));
  }
  return batch;
}

/* SMPI passes the program's arguments only to the shared Fortran runtime. */
static void set_fortran_arguments(const char* runtime)
{
  void* handle = dlopen(runtime, RTLD_LAZY | RTLD_NOLOAD);
  void* set_arguments = handle == nullptr ? nullptr : dlsym(handle, "_gfortran_set_args");
  if (set_arguments != nullptr)
    ((void (*)(int, void*))(uintptr_t)set_arguments)((int)copies.program_arguments->len - 1,
                                                     copies.program_arguments->pdata);
}

void* copies_load_batch(struct copy_batch* batch, const char* path, int flags)
{
  void* handle = dlopen(path, flags);
  int saved_errno = errno;
  for (guint i = 0; i < batch->paths->len; i++) {
    struct library* library = batch->libraries->pdata[i];
    if (handle != nullptr && copy_policy_is_fortran_runtime(library))
      set_fortran_arguments(batch->paths->pdata[i]);
    if (handle != nullptr && !library->has_retained_copy) {
      objects_register_all(); /* also the shared libraries, before the program can replace their files */
      library->has_retained_copy = true;
    }
    if (!sim_settings.keeps_temporary_files && library != copies.program) /* SMPI deletes the program's copy */
      unlink(batch->paths->pdata[i]);
  }
  g_ptr_array_unref(batch->libraries);
  g_ptr_array_unref(batch->paths);
  errno = saved_errno;
  return handle;
}

void copies_select_libraries(void)
{
  copy_policy_select_libraries();
  for (; copies.decided_count < libraries_get_all()->len; copies.decided_count++) {
    const struct library* library = libraries_get_all()->pdata[copies.decided_count];
    if (library->is_copied && !library->is_simulator_library && is_original_used(library, 0))
      objects_assign_to_first_rank(library->loaded_name);
  }
}

static int count_loaded_ranks(void)
{
  int rank_count = 0;
  for (struct image image = {}; image_get_next(&image);)
    rank_count += objects_get_rank_by_program_path(image.map->l_name) >= 0;
  return rank_count;
}

bool copies_init(GPtrArray* arguments)
{
  int loaded_rank_count = count_loaded_ranks();
  if (loaded_rank_count > 1) /* only a plugin links the module */
    return false;
  copies.is_module_linked = loaded_rank_count == 1;
  copies.program_arguments = arguments;

  libraries_init();
  g_autofree char* path = realpath(arguments->pdata[0], nullptr); /* as for $ORIGIN in an executable */
  copies.program = libraries_register_path(path, nullptr);
  if (copies.program == nullptr || copies.program->file == nullptr) {
    libraries_destroy();
    copies = (typeof(copies)){};
    return false;
  }
  copy_policy_init(copies.program);
  copies.global_scope = g_ptr_array_new();
  copies_add_to_global_scope(copies.program);
  copies.linked_library_count = copies.global_scope->len;
  copies.written_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
  if (copies.is_module_linked)
    copies_select_libraries();
  return true;
}

void copies_destroy(void)
{
  g_ptr_array_unref(copies.global_scope);
  g_hash_table_unref(copies.written_paths);
  copies = (typeof(copies)){};
  copy_policy_destroy();
  libraries_destroy();
}
