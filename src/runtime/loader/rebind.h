/* Intercepts calls to imported functions.
 *
 * In objects that are already loaded, the GOT slots are rewritten. For objects that are loaded later, the exported
 * symbol of the function is redirected to the replacement, so the dynamic loader binds their slots to it: before their
 * constructors run, with any link flags and scope, for dlsym too, and at no cost per rank. */
#ifndef SMPI_LEAKS_LOADER_REBIND_H
#define SMPI_LEAKS_LOADER_REBIND_H

#include "runtime/loader/hook.h"

/* Installs and sorts `hooks`, an array of struct hook. Returns false, with errno set, if mprotect fails. */
bool rebind_install_hooks(GArray* hooks);

/* Rewrites the slots of every object, including the module, to the OBJECT_APPLICATION replacement. `hooks` must be
 * sorted by symbol. Allocates nothing. */
void rebind_force_hooks(const struct hook* hooks, size_t count);

/* Stores `replacement` at `location`, which may be in the read-only relocated data of `image`. Returns false if
 * mprotect fails. */
bool rebind_replace_pointer(const struct image* image, function* location, function replacement);

#endif
