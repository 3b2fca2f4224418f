#include "report/model/trace.h"

#include <glib.h>

bool trace_is_fortran(const struct trace* trace)
{
  return trace->length != 0 && trace->frames->file != nullptr &&
         g_regex_match_simple("\\.(f|for|ftn|fpp|f\\d\\d)$", trace->frames->file, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}
