#include "runtime/privatization/load_hooks.h"

#include "common/options/environment.h"
#include "runtime/loader/hook.h"
#include "runtime/privatization/copies.h"
#include "runtime/privatization/dl_hooks.h"
#include "runtime/simgrid/actors.h"
#include "runtime/simgrid/sim_settings.h"
#include "runtime/stacktrace/stacks.h"
#include "runtime/state/global_lock.h"
#include "runtime/symbols/variables.h"

#include <errno.h>

static struct {
  function original_unlink;
  function original_dlclose;
  int first_rank; /* the first that SMPI loaded */
} load_hooks = {.first_rank = NO_RANK};

/* SMPI deletes each rank's copies right after loading them. Those of the first rank are kept open instead of the
 * originals, which may be rebuilt during the run. */
static int intercept_unlink(const char* path)
{
  int saved_errno = errno;
  if (load_hooks.first_rank == NO_RANK)
    load_hooks.first_rank = actors_get_current_rank();
  if (load_hooks.first_rank == actors_get_current_rank())
    objects_register_path(path);
  errno = saved_errno;
  return ((int (*)(const char*))load_hooks.original_unlink)(path);
}

static int intercept_dlclose(void* library)
{
  int status = ((int (*)(void*))load_hooks.original_dlclose)(library);
  if (global_lock_is_held) /* libdw or libc unloads one of its own libraries during a report */
    return status;
  global_lock_acquire();
  stacks_invalidate_addresses();
  variables_invalidate_addresses();
  global_lock_release();
  return status;
}

void load_hooks_init(GArray* hooks, GPtrArray* command)
{
  const struct hook added[] = {
      {"unlink", &load_hooks.original_unlink, {[OBJECT_SIMGRID] = (function)intercept_unlink}},
      {"dlclose", &load_hooks.original_dlclose, {(function)intercept_dlclose, (function)intercept_dlclose}},
  };
  g_array_append_vals(hooks, added, G_N_ELEMENTS(added));

  if (sim_settings.privatization == PRIVATIZATION_DLOPEN && copies_init(command))
    dl_hooks_add(hooks);
  g_unsetenv(ENVIRONMENT_LAUNCHER_DEFAULTS);
}
