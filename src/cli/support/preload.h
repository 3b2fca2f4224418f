/* Adds the module to LD_PRELOAD. The resulting order is: the user's sanitizers, the module, the compiler's runtime
 * libraries, and the user's other entries. */
#ifndef SMPI_LEAKS_CLI_PRELOAD_H
#define SMPI_LEAKS_CLI_PRELOAD_H

#include <glib.h>

struct preload {
  GString* entries; /* the module and the runtime libraries, separated by colons */
};

/* A missing module is a fatal error. */
void preload_init(struct preload* preload);
void preload_destroy(struct preload* preload);

/* Adds the compiler runtime libraries of `program` that are newer than those which SimGrid loads in `environment`. */
void preload_add_runtimes(struct preload* preload, const char* program, char** environment);

/* Takes ownership of `environment`, and returns it with the entries preloaded and with the module's `settings`. */
char** preload_apply_to_environment(const struct preload* preload, char** environment, const GPtrArray* settings);

/* Adds the entries to each LD_PRELOAD assignment that precedes smpimain in `argv`, because a wrapper such as
 * "env LD_PRELOAD=..." would drop the module. `argv` may be nullptr. */
void preload_apply_to_wrapper(const struct preload* preload, char** argv);

/* Takes ownership of `environment`, and returns it without preloaded sanitizers, which would report the leaks of tools
 * such as the compiler. */
char** preload_remove_sanitizers(char** environment);

#endif
