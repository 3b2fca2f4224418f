/* Defines the symbols of the Fortran calls. SimGrid has some of them too, and those are rebound. */
#include "runtime/fortran/binding.h"
#include "runtime/fortran/fortran.h"

typedef void entry_point(REGISTER_PARAMETERS(machine_word));

#define ALIAS(name, target)                                                                                            \
  [[gnu::alias("enter_" #target), gnu::visibility("default")]] entry_point mpi_##name##_, pmpi_##name##_;
#define ENTRY_POINT(name, ...)                                                                                         \
  static void enter_##name(REGISTER_PARAMETERS(machine_word))                                                          \
  {                                                                                                                    \
    static const struct fortran_signature signature = {__VA_ARGS__};                                                   \
    binding_run_call(&signature, (const machine_word[]){REGISTER_ARGUMENTS}, THIS_FRAME);                              \
  }                                                                                                                    \
  ALIAS(name, name)
#define LEGACY_SYMBOL(name) static function original_##name;
#include "fortran_entry_points.def"
#undef ALIAS
#undef ENTRY_POINT
#undef LEGACY_SYMBOL

void fortran_add_hooks(GArray* hooks)
{
  static const struct hook new_hooks[] = {
#define ALIAS(...)
#define ENTRY_POINT(...)
#define LEGACY_SYMBOL(name)                                                                                            \
  {"mpi_" #name "_",                                                                                                   \
   &original_##name,                                                                                                   \
   {[OBJECT_APPLICATION] = (function)enter_##name, [OBJECT_RUNTIME] = (function)enter_##name}},
#include "fortran_entry_points.def"
  };
  g_array_append_vals(hooks, new_hooks, G_N_ELEMENTS(new_hooks));
}
