/* Resolves the path of another process's system call in a file view, and determines whether the kernel would reach the
 * same entry by itself. */
#ifndef SMPI_LEAKS_ISOLATION_PATH_RESOLUTION_H
#define SMPI_LEAKS_ISOLATION_PATH_RESOLUTION_H

#include "cli/isolation/file_view.h"

#include <sys/types.h>

enum path_domain : unsigned char {
  DOMAIN_VIEW,    /* the user's files */
  DOMAIN_PRIVATE, /* the workspace, the process's directory in /proc, and files without a name */
  DOMAIN_SYSTEM,  /* the rest of /proc */
};

struct resolved_path {
  char* logical_path;
  mode_t type; /* 0 if the last component does not exist */
  enum path_domain domain;
  bool is_below_root; /* the kernel's lookup ends below the root of the view, and not among the real files */
  bool has_diverged;  /* the kernel's lookup passes through an entry that differs in the view */
};

void resolved_path_destroy(struct resolved_path* resolved);

struct path_context {
  struct file_view* view;  /* nullptr to resolve among the real files */
  const char* workspace;   /* canonical */
  GHashTable* directories; /* the set of real paths that are known to be directories; filled by lookups */
  pid_t thread_id;
};

/* Returns 0, the errno value of the lookup, or -1 with errno set if an import into the view failed. `path` is absolute.
 * `follows_link` applies to its last component. The caller clears `resolved` in each case. */
int resolve_path(const struct path_context* context, const char* path, bool follows_link,
                 struct resolved_path* resolved);

/* Returns the path from which the entry is read now. */
char* resolved_path_get_location(const struct path_context* context, const struct resolved_path* resolved);

/* Returns the path at which the entry is modified. Requires a view in `context`. */
char* resolved_path_get_storage(const struct path_context* context, const struct resolved_path* resolved);

#endif
