#include "runtime/symbols/source_language.h"

#include "runtime/symbols/symbolizer.h"
#include "runtime/symbols/traces.h"

static enum source_language detect_language(stack_id stack)
{
  const struct trace* trace = traces_get_symbolized(stack);
  if (trace->length == 0 || trace->frames->file == nullptr)
    return LANGUAGE_UNKNOWN;
  return trace_is_fortran(trace) ? LANGUAGE_FORTRAN : LANGUAGE_OTHER;
}

enum source_language source_language_get(stack_id stack)
{
  gpointer key = GUINT_TO_POINTER(stack);
  gpointer language = nullptr;
  if (!g_hash_table_lookup_extended(symbolizer.languages, key, nullptr, &language))
    g_hash_table_insert(symbolizer.languages, key, language = GUINT_TO_POINTER(detect_language(stack)));
  return GPOINTER_TO_UINT(language);
}
