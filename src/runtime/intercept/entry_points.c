#include "runtime/intercept/entry_points.h"

#include "runtime/intercept/role_lists.h"
#include "runtime/intercept/wrapper.h"

#define CALL(name, observer, ...)                                                                                      \
  static machine_word intercept_##name(REGISTER_PARAMETERS(machine_word))                                              \
  {                                                                                                                    \
    struct call call;                                                                                                  \
    return wrap_call(&call, (const machine_word[]){REGISTER_ARGUMENTS}, THIS_FRAME,                                    \
                     (struct signature){CALL_##name, &observer_##observer, roles_##name, sizeof roles_##name - 1});    \
  }
#include "runtime/intercept/calls.def"
#undef CALL

static const function entry_points[CALL_COUNT] = {
#define CALL(name, ...) (function) intercept_##name,
#include "runtime/intercept/calls.def"
#undef CALL
};

/* The calls that no release of SimGrid has. */
#define EXPORT(name)                                                                                                   \
  [[gnu::alias("intercept_" #name), gnu::visibility("default")]] typeof(intercept_##name) MPI_##name, PMPI_##name
EXPORT(Status_c2f08);
EXPORT(Status_f082c);
EXPORT(Status_f082f);
EXPORT(Status_f2f08);

const struct observer observer_none = {nullptr, nullptr};

void entry_points_add_hooks(GArray* hooks)
{
  static function public_functions[CALL_COUNT];
  call_table_init();
  for (enum call_id id = 0; id < CALL_COUNT; id++) {
    /* SMPI's calls to itself are not intercepted. Those of a preloaded tool are. */
    struct hook hook = {call_table_get_profiling_name(id),
                        &pipeline.smpi_functions[id],
                        {[OBJECT_APPLICATION] = entry_points[id], [OBJECT_RUNTIME] = entry_points[id]}};
    g_array_append_val(hooks, hook);
    hook.symbol++;
    hook.original = &public_functions[id];
    g_array_append_val(hooks, hook);
  }
}
