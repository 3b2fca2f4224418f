/* Runs the dynamic loader in list mode, as ldd does, to resolve library names. No code of the libraries runs. */
#ifndef SMPI_LEAKS_PRIVATIZATION_LOADER_QUERY_H
#define SMPI_LEAKS_PRIVATIZATION_LOADER_QUERY_H

#include <glib.h>

/* Returns a table from name to path for the direct and indirect dependencies of the file at `path`, and for
 * `plugin_name` as that file's dlopen resolves it. `plugin_name` may be nullptr. `inherited_rpath` is a possibly empty
 * list of directories that precedes the LD_LIBRARY_PATH of `initial_environment`. A library that is not found is
 * omitted. */
GHashTable* loader_query_list_dependencies(const char* path, const char* plugin_name, const char* inherited_rpath,
                                           char** initial_environment);

/* Returns the path of the dependency `name` according to `list`, or nullptr. The caller frees it. */
char* loader_query_find_path(GHashTable* list, const char* name);

#endif
