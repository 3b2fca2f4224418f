#include "runtime/symbols/symbolizer.h"

#include "report/model/trace.h"
#include "runtime/stacktrace/auxiliary_stack.h"
#include "runtime/stacktrace/stack_types.h"
#include "runtime/symbols/binary.h"

#include <string.h>

struct symbolizer symbolizer;

struct query {
  struct query_key key; /* first, so that a key can be looked up in place of a query */
  bool result;
};

struct evaluation {
  bool (*evaluate)(void* context);
  void* context;
  bool result;
};

static guint hash_query_key(gconstpointer pointer)
{
  const struct query_key* key = pointer;
  return (g_direct_hash(key->subject) * 31 + (guint)key->first_address) * 0x9e3779b1U + (guint)key->second_address;
}

static gboolean is_same_query_key(gconstpointer first, gconstpointer second)
{
  return memcmp(first, second, sizeof(struct query_key)) == 0;
}

static void free_trace(gpointer pointer)
{
  struct trace* trace = pointer;
  g_free(trace->header_frames); /* `frames` points into the same block */
  g_free(trace->system_frames);
  g_free(trace);
}

static GHashTable* create_pointer_table(GDestroyNotify free_value)
{
  return g_hash_table_new_full(nullptr, nullptr, nullptr, free_value);
}

void symbolizer_init(void)
{
  binary_init_registry();
  symbolizer = (struct symbolizer){
      .site_infos = create_pointer_table(g_free),
      .system_frames = create_pointer_table(g_free),
      .traces = create_pointer_table(free_trace),
      .pending_stacks = g_array_new(FALSE, FALSE, sizeof(stack_id)),
      .languages = create_pointer_table(nullptr),
      .variable_sites = create_pointer_table(g_free),
      .variable_sites_by_pc = create_pointer_table(nullptr),
      .function_variables = create_pointer_table((GDestroyNotify)g_array_unref),
      .literals = create_pointer_table((GDestroyNotify)g_ptr_array_unref),
      .query_results = g_hash_table_new_full(hash_query_key, is_same_query_key, g_free, nullptr),
  };
}

void symbolizer_destroy(void)
{
  g_hash_table_unref(symbolizer.site_infos);
  g_hash_table_unref(symbolizer.system_frames);
  g_hash_table_unref(symbolizer.traces);
  g_array_unref(symbolizer.pending_stacks);
  g_hash_table_unref(symbolizer.languages);
  g_hash_table_unref(symbolizer.variable_sites);
  g_hash_table_unref(symbolizer.variable_sites_by_pc);
  g_hash_table_unref(symbolizer.function_variables);
  g_hash_table_unref(symbolizer.literals);
  g_hash_table_unref(symbolizer.query_results);
  symbolizer = (struct symbolizer){};
  binary_destroy_registry();
}

static void run_evaluation(void* context)
{
  struct evaluation* evaluation = context;
  evaluation->result = evaluation->evaluate(evaluation->context);
}

bool symbolizer_run_query(struct query_key key, bool (*evaluate)(void* context), void* context, bool fallback)
{
  const struct query* query = g_hash_table_lookup(symbolizer.query_results, &key);
  if (query != nullptr)
    return query->result;
  struct evaluation evaluation = {evaluate, context, fallback};
  auxiliary_stack_run_guarded_callback(run_evaluation, &evaluation);
  g_hash_table_add(symbolizer.query_results, g_memdup2(&(struct query){key, evaluation.result}, sizeof *query));
  return evaluation.result;
}
