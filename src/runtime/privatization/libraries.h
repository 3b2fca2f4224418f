/* The dependency graph of the program, its libraries and its plugins.
 *
 * A library is identified by its file's device, inode and modification time. Registering one reads its DT_NEEDED
 * entries and resolves them breadth first, as the dynamic loader does: among the known libraries, then among the loaded
 * images, and only then through loader_query.h, which starts a process. */
#ifndef SMPI_LEAKS_PRIVATIZATION_LIBRARIES_H
#define SMPI_LEAKS_PRIVATIZATION_LIBRARIES_H

#include "runtime/loader/image.h"
#include "runtime/privatization/elf_file.h"

#include <sys/stat.h>

struct library {
  char* resolved_name; /* the path under which the loader would load it */
  char* path;          /* absolute */
  char* origin;        /* the directory that replaces $ORIGIN */
  struct stat status;
  char* loaded_name;            /* the loader's name, if it was loaded before its registration; else nullptr */
  bool is_simulator_library;    /* the simulator has loaded it */
  struct elf_file* file;        /* nullptr if unreadable; for a simulator library, until libraries_read_file */
  GPtrArray* dependencies;      /* a library, or nullptr, for each of file->needed */
  const struct library* parent; /* the first to need or open it, whose DT_RPATH it inherits; or nullptr */
  GHashTable* plugin_paths;     /* dlopen argument -> the loader's result, or nullptr */
  bool is_copied;               /* each rank has its own instance; copy_policy.c sets this and is_decided */
  bool is_decided;
  bool has_retained_copy; /* a copy with its debug information is kept open for the report */
};

/* Saves the environment, since the loader ignores later changes to LD_LIBRARY_PATH. */
void libraries_init(void);
void libraries_destroy(void);

/* Returns the library at `path`, and registers it with its dependencies if it is new. Returns nullptr if `path` is not
 * a regular file. */
struct library* libraries_register_path(const char* path, const struct library* parent);

/* Returns and registers the library that dlopen loads when `caller` passes it `name`, or returns nullptr. `image` is an
 * instance of `caller`. */
struct library* libraries_find_plugin(struct library* caller, const struct image* image, const char* name);

/* Returns the library of which `image` is an instance, or nullptr. */
struct library* libraries_find_by_image(const struct image* image);

/* Adds `library` and its direct and indirect dependencies to `closure`, breadth first, unless they are in it. */
void libraries_add_closure(GPtrArray* closure, struct library* library);

/* Reads the file of a simulator library, and resolves its dependencies. */
void libraries_read_file(struct library* library);

/* Returns the libraries in registration order. The first is the program. */
const GPtrArray* libraries_get_all(void);

#endif
