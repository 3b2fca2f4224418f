/* Gives each rank the static variables that a separate process would have.
 *
 * copy_policy.c selects the libraries to copy. A rank's copy names that rank's other copies in DT_NEEDED. The loader
 * keeps one instance of each STB_GNU_UNIQUE name for the whole process, so those names get a suffix for each rank:
 * within a rank they stay unique, also between plugins. Rank 0 has no suffix, and if the program links the module, rank
 * 0 uses the libraries that were loaded before the module started.
 *
 * The caller serialises all calls except copies_load_batch. */
#ifndef SMPI_LEAKS_PRIVATIZATION_COPIES_H
#define SMPI_LEAKS_PRIVATIZATION_COPIES_H

#include "runtime/privatization/libraries.h"

/* The files that one dlopen needs. */
struct copy_batch {
  int world_rank;
  GPtrArray* libraries;
  GPtrArray* paths;
};

/* Registers the program. Returns false if the ranks cannot get copies. `arguments` is the program's argv, and must
 * outlive this component. */
bool copies_init(GPtrArray* arguments);

/* Undoes a successful copies_init, including the library graph and the policy. Loaded copies stay loaded. */
void copies_destroy(void);

/* Applies the policy to the libraries that were registered since the last call. */
void copies_select_libraries(void);

/* Writes the copies of `library` and its dependencies that `world_rank` has not loaded. */
struct copy_batch copies_write_batch(struct library* library, int world_rank);

/* Calls dlopen on `path`, then deletes the files of `batch` and frees it. Other ranks run meanwhile if a constructor
 * calls MPI. */
void* copies_load_batch(struct copy_batch* batch, const char* path, int flags);

/* Returns the path under which `world_rank` loads its instance of the copied `library`. The caller frees it. */
char* copies_get_path(const struct library* library, int world_rank);

/* Returns the name of `symbol` in the copies of `world_rank`: `symbol` itself, or an interned string. */
const char* copies_get_symbol_name(const char* symbol, int world_rank);

/* Returns the path of the first copy that exports `symbol` in the global scope of `world_rank`, or nullptr. That scope
 * is the program, its libraries, and the plugins that were opened with RTLD_GLOBAL. The caller frees the path. */
char* copies_find_global_definition(const char* symbol, int world_rank);

/* Adds `library` and its dependencies to that scope. */
void copies_add_to_global_scope(struct library* library);

#endif
