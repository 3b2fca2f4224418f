#include "runtime/conformance/environment/unsupported_calls.h"

#include "common/mpi/tool_interface.h"
#include "runtime/conformance/environment/fatal_error.h"
#include "runtime/intercept/pipeline.h"

#include <string.h>

/* The calls without a row. SMPI itself aborts in its stubs; see lifecycle/termination_cause.c. */
#define LIST_NAME(name, parameters) "MPI_" #name,
static const char* const unlisted_calls[] = {SMPI_LEAKS_TOOL_FUNCTIONS(LIST_NAME) "MPI_Parrived",
                                             "MPI_Pready",
                                             "MPI_Pready_list",
                                             "MPI_Pready_range",
                                             "MPI_Precv_init",
                                             "MPI_Psend_init"};

[[noreturn]] static void abort_for_call(const char* name)
{
  fatal_error_abort_run((struct fatal_error){name, .unsupported_call = name});
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `parameters` is a list of types */
#define DEFINE_TOOL_FUNCTION(name, parameters)                                                                         \
  [[gnu::visibility("default")]] int PMPI_##name parameters;                                                           \
  int PMPI_##name parameters                                                                                           \
  {                                                                                                                    \
    abort_for_call("MPI_" #name);                                                                                      \
  }                                                                                                                    \
  [[gnu::visibility("default"), gnu::alias("PMPI_" #name)]] int MPI_##name parameters;
/* NOLINTEND(bugprone-macro-parentheses) */
SMPI_LEAKS_TOOL_FUNCTIONS(DEFINE_TOOL_FUNCTION) /* NOLINT(misc-use-internal-linkage): mpi.h declares them */

static call_result reject_call(const struct call* call)
{
  abort_for_call(call_table_get_profiling_name(call->row->id) + 1);
}

void unsupported_calls_init(void)
{
  for (enum call_id id = 0; id < CALL_COUNT; id++) {
    if (call_row_has_flag(&call_rows[id], FLAG_UNSUPPORTED))
      pipeline_set_handler(STAGE_CONFORMANCE, id, reject_call);
  }
}

/* Whether `symbol` denotes the call `name` in C or in a Fortran binding. */
static bool is_symbol_of_call(const char* symbol, const char* name)
{
  if (g_ascii_strncasecmp(symbol, name, strlen(name)) != 0)
    return false;
  const char* suffix = symbol + strlen(name);
  return suffix[strspn(suffix, "_")] == '\0' || g_str_has_prefix(suffix, "_f08");
}

static void record_import(const char* symbol, void* imported_calls)
{
  if (g_ascii_tolower(*symbol) == 'p')
    symbol++;
  if (g_ascii_strncasecmp(symbol, "MPI_", strlen("MPI_")) != 0)
    return;
  for (enum call_id id = 0; id < CALL_COUNT; id++) {
    const char* name = call_table_get_profiling_name(id) + 1;
    if (call_row_has_flag(&call_rows[id], FLAG_UNSUPPORTED) && is_symbol_of_call(symbol, name))
      g_hash_table_add(imported_calls, (char*)name);
  }
  for (size_t i = 0; i < G_N_ELEMENTS(unlisted_calls); i++) {
    if (is_symbol_of_call(symbol, unlisted_calls[i]))
      g_hash_table_add(imported_calls, (char*)unlisted_calls[i]);
  }
}

void unsupported_calls_list_imports(const char* reached_call, GPtrArray* names)
{
  g_autoptr(GHashTable) imported_calls = g_hash_table_new(g_str_hash, g_str_equal);
  for (struct image image = {}; image_get_next(&image);) {
    if (objects_get_role(&image) == OBJECT_APPLICATION)
      image_visit_imports(&image, record_import, imported_calls);
  }
  g_hash_table_remove(imported_calls, reached_call);
  g_ptr_array_add(names, (char*)reached_call);
  g_autoptr(GList) sorted_calls = g_list_sort(g_hash_table_get_keys(imported_calls), (GCompareFunc)strcmp);
  for (const GList* link = sorted_calls; link != nullptr; link = link->next)
    g_ptr_array_add(names, link->data);
}
