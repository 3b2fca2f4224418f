#include "runtime/privatization/copy_policy.h"

#include "common/errors.h"
#include "common/options/output_files.h"
#include "runtime/loader/objects.h"
#include "runtime/privatization/copy_limits.h"
#include "runtime/simgrid/actors.h"
#include "runtime/simgrid/log.h"
#include "runtime/simgrid/sim.h"
#include "runtime/simgrid/sim_settings.h"

#include <dlfcn.h>
#include <string.h>

/* Which libraries are copied. If the copies exceed a resource limit, the next policy is tried. */
enum copy_policy : int {
  COPY_STATEFUL,
  COPY_STATEFUL_WITHOUT_STATIC_TLS,
  COPY_STATEFUL_WITH_MPI_CALLS,
  COPY_REQUESTED,
};

static struct {
  struct library* program;
  GPtrArray* requested; /* by smpi/privatize-libs */
  GHashTable* private_symbols;
  void* global_scope; /* RTLD_DEFAULT would include the first rank's program if that links the module */
  bool must_strip_copies;
} selection;

static guint get_library_count(void)
{
  return libraries_get_all()->len;
}

static struct library* get_library(guint index)
{
  return libraries_get_all()->pdata[index];
}

bool copy_policy_is_fortran_runtime(const struct library* library)
{
  return g_str_has_prefix(basename(library->path), "libgfortran");
}

/* A simulator library is copied only on request, and an unreadable file never. */
static bool is_candidate(const struct library* library)
{
  return !library->is_decided && !library->is_simulator_library && library->file != nullptr;
}

static bool has_mpi_imports(const struct elf_file* file)
{
  return elf_file_has_import(file, "MPI_") || elf_file_has_import(file, "PMPI_") || elf_file_has_import(file, "mpi_");
}

static bool is_user_code(const struct library* library)
{
  return library == selection.program || !objects_is_system_library(library->path);
}

static bool has_state_to_copy(const struct library* library, enum copy_policy policy)
{
  if (policy == COPY_REQUESTED || !library->file->has_mutable_state ||
      (policy != COPY_STATEFUL && library->file->static_tls_size != 0))
    return false;
  return has_mpi_imports(library->file) || (policy != COPY_STATEFUL_WITH_MPI_CALLS && is_user_code(library));
}

/* Otherwise the ranks would share Fortran's table of open units. The system's numerical libraries use Fortran's I/O
 * only to print errors, and are too large to copy for that. */
static bool needs_private_fortran_runtime(const struct library* library, enum copy_policy policy)
{
  return is_candidate(library) && (library->is_copied || (policy != COPY_REQUESTED && is_user_code(library))) &&
         elf_file_has_import(library->file, "_gfortran_st_open");
}

static bool is_exported(const char* symbol, bool by_copy)
{
  for (guint i = 0; i < get_library_count(); i++) {
    const struct library* library = get_library(i);
    if (library->is_copied == by_copy && !library->is_simulator_library && library->file != nullptr &&
        g_hash_table_contains(library->file->exports, symbol))
      return true;
  }
  return false;
}

bool copy_policy_is_global_symbol(const char* symbol)
{
  void* address = dlsym(selection.global_scope, symbol);
  dlerror();
  return address != nullptr && objects_get_rank_by_address((uintptr_t)address) == NO_RANK;
}

static bool is_defined_only_by_copies(const char* symbol)
{
  return is_exported(symbol, true) && !is_exported(symbol, false) && !copy_policy_is_global_symbol(symbol);
}

static bool needs_copied_library(const struct library* library)
{
  for (guint i = 0; i < library->dependencies->len; i++) {
    const struct library* needed = library->dependencies->pdata[i];
    if (needed == nullptr || !needed->is_copied)
      continue;
    if (copy_policy_is_fortran_runtime(needed)
            ? is_user_code(library) && elf_file_has_import(library->file, "_gfortran_st_")
            : !needed->is_simulator_library)
      return true;
  }
  return false;
}

/* A library may import a symbol that only the program links or defines, and the program may override a library's
 * definition, as a profiling layer does. */
static bool is_bound_to_copy(const struct library* library)
{
  bool can_be_overridden = is_user_code(library) && !selection.program->is_decided;
  for (guint i = 0; i < library->file->imports->len; i++) {
    const char* symbol = library->file->imports->pdata[i];
    if (can_be_overridden ? is_exported(symbol, true) : is_defined_only_by_copies(symbol))
      return true;
  }
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, library->file->exports);
  for (gpointer symbol = nullptr; g_hash_table_iter_next(&iterator, &symbol, nullptr);) {
    if (can_be_overridden ? is_exported(symbol, true) : g_hash_table_contains(selection.private_symbols, symbol))
      return true;
  }
  return false;
}

/* A shared library would use the first rank's copy for all ranks. */
static void copy_dependent_libraries(enum copy_policy policy)
{
  for (bool changed = true; changed;) {
    changed = false;
    for (guint i = 0; i < get_library_count(); i++) {
      struct library* library = get_library(i);
      if (!library->is_copied && is_candidate(library) &&
          (needs_copied_library(library) || (policy != COPY_REQUESTED && is_bound_to_copy(library))))
        changed = library->is_copied = true;
    }
  }
}

static void copy_fortran_runtime(const struct library* dependent)
{
  for (guint i = 0; i < dependent->dependencies->len; i++) {
    struct library* needed = dependent->dependencies->pdata[i];
    if (needed != nullptr && !needed->is_decided && copy_policy_is_fortran_runtime(needed)) {
      libraries_read_file(needed);
      needed->is_copied = needed->file != nullptr;
    }
  }
}

static void apply_policy(enum copy_policy policy)
{
  for (guint i = 0; i < get_library_count(); i++) {
    struct library* library = get_library(i);
    if (!library->is_decided)
      library->is_copied = library == selection.program || g_ptr_array_find(selection.requested, library, nullptr) ||
                           (is_candidate(library) && has_state_to_copy(library, policy));
  }
  for (guint i = 0; i < get_library_count(); i++) {
    if (needs_private_fortran_runtime(get_library(i), policy))
      copy_fortran_runtime(get_library(i));
  }
  copy_dependent_libraries(policy);
}

/* Applies the first policy whose copies fit, and names the libraries that are shared as a result. */
static void select_copies(size_t rank_count)
{
  apply_policy(COPY_STATEFUL);
  g_autoptr(GPtrArray) selected = g_ptr_array_new();
  for (guint i = 0; i < get_library_count(); i++) {
    if (get_library(i)->is_copied && !get_library(i)->is_decided && get_library(i) != selection.program)
      g_ptr_array_add(selected, get_library(i));
  }
  g_autofree char* reason = nullptr;
  for (enum copy_policy policy = COPY_STATEFUL; selected->len != 0 && policy != COPY_REQUESTED;) {
    char* violation = copy_limits_find_violation(rank_count);
    if (violation == nullptr)
      break;
    g_free(reason);
    reason = violation;
    apply_policy(++policy);
  }
  g_autoptr(GString) names = g_string_new(nullptr);
  for (guint i = 0; i < selected->len; i++) {
    const struct library* library = selected->pdata[i];
    if (!library->is_copied)
      g_string_append_printf(names, "%s%s", names->len == 0 ? "" : ", ", basename(library->path));
  }
  if (names->len != 0)
    print_error("the ranks share the static variables of %s, since %s", names->str, reason);
}

static struct library* find_requested_library(const char* entry)
{
  for (guint i = 0; i < get_library_count(); i++) {
    struct library* library = get_library(i);
    bool has_name = strchr(entry, '/') != nullptr ? output_files_is_same_file(entry, library->path)
                                                  : strcmp(entry, basename(library->path)) == 0;
    if (has_name && library != selection.program)
      return library;
  }
  return nullptr;
}

/* The module copies the libraries of smpi/privatize-libs itself. SMPI would rename them only in the program, and
 * confuse names that differ only in their first seven characters. */
static void read_requested_libraries(void)
{
  g_auto(GStrv) entries = g_strsplit(sim_get_string_option("smpi/privatize-libs"), ";", -1);
  g_autoptr(GString) remaining = g_string_new(nullptr);
  for (char** entry = entries; *entry != nullptr; entry++) {
    struct library* library = find_requested_library(*entry);
    if (library != nullptr)
      libraries_read_file(library);
    if (library != nullptr && library->file != nullptr)
      g_ptr_array_add(selection.requested, library);
    else
      g_string_append_printf(remaining, "%s%s", remaining->len == 0 ? "" : ";", *entry);
  }
  if (selection.requested->len != 0)
    sim_settings_set_privatized_libraries(remaining->str);
}

void copy_policy_init(struct library* program)
{
  selection.program = program;
  selection.requested = g_ptr_array_new();
  selection.private_symbols = g_hash_table_new(g_str_hash, g_str_equal);
  selection.global_scope = dlopen(nullptr, RTLD_LAZY);
  read_requested_libraries();
}

void copy_policy_destroy(void)
{
  g_ptr_array_unref(selection.requested);
  g_hash_table_unref(selection.private_symbols);
  dlclose(selection.global_scope);
  selection = (typeof(selection)){};
}

static void commit_decision(struct library* library)
{
  library->is_decided = true;
  log_print_debug("%s %s", library->is_copied ? "each rank gets a copy of" : "the ranks share", library->path);
  if (library->file == nullptr)
    return;
  if (!library->is_copied) {
    elf_file_release_content(library->file);
    return;
  }
  for (guint i = 0; i < library->file->unique_variables->len; i++) {
    char* symbol = library->file->unique_variables->pdata[i];
    if (is_defined_only_by_copies(symbol))
      g_hash_table_add(selection.private_symbols, symbol);
  }
  elf_file_snapshot_content(library->file);
}

void copy_policy_select_libraries(void)
{
  if (get_library(get_library_count() - 1)->is_decided)
    return;
  size_t rank_count = (size_t)actors_get_rank_count();
  select_copies(rank_count);
  selection.must_strip_copies = !copy_limits_can_keep_debug_info(rank_count);
  for (guint i = 0; i < get_library_count(); i++) {
    if (!get_library(i)->is_decided)
      commit_decision(get_library(i));
  }
}

bool copy_policy_must_strip_copies(void)
{
  return selection.must_strip_copies;
}

GHashTable* copy_policy_get_private_symbols(void)
{
  return selection.private_symbols;
}
