#include "instrumentation/filter/aggregate_calls.h"

#include <stdlib.h>
#include <string.h>

/* A call is dumped as "[FILE:LINE:COLUMN] gimple_call <CALLEE, RESULT, ARGUMENT, ...>". */
static const char call_pattern[] = ":(\\d+):(\\d+)[^\\]]*\\] gimple_call <[^,]*(, .*)";

/* Scalars are passed in SSA names, which end in _VERSION, so any other operand that names an object is an aggregate.
 * The unnamed temporaries, D.UID, are excluded. */
static const char aggregate_pattern[] = ", (?:\\[[^\\]]*\\] )*+"          /* the operand's own locations */
                                        "(?:\\*|MEM\\b|VIEW_CONVERT_EXPR" /* through a pointer, or converted */
                                        "|[^&,\"\\s]+->"                  /* a member, through a pointer */
                                        "|[^&,\"\\s]+D\\.\\d+[,>.\\[])";  /* a variable, or a part of one */

static void* make_key(unsigned long line, unsigned long column)
{
  return GSIZE_TO_POINTER(line << 32 | column);
}

static unsigned long fetch_number(const GMatchInfo* match, int group)
{
  g_autofree char* digits = g_match_info_fetch(match, group);
  return strtoul(digits, nullptr, 10);
}

static void add_call(GHashTable* calls, const GMatchInfo* call, const GRegex* aggregate_regex)
{
  g_autofree char* operands = g_match_info_fetch(call, 3);
  if (!g_regex_match(aggregate_regex, operands, 0, nullptr))
    return;
  g_hash_table_add(calls, make_key(fetch_number(call, 1), fetch_number(call, 2)));
  g_hash_table_add(calls, make_key(fetch_number(call, 1), 0));
}

GHashTable* aggregate_calls_read_dump(const char* dump_path)
{
  GHashTable* calls = g_hash_table_new(nullptr, nullptr);
  FILE* dump = fopen(dump_path, "r");
  if (dump == nullptr)
    return calls;
  g_autoptr(GRegex) call_regex = g_regex_new(call_pattern, G_REGEX_RAW, 0, nullptr);
  g_autoptr(GRegex) aggregate_regex = g_regex_new(aggregate_pattern, G_REGEX_RAW, 0, nullptr);
  g_autofree char* line = nullptr;
  for (size_t capacity = 0; getline(&line, &capacity, dump) >= 0;) {
    g_autoptr(GMatchInfo) call = nullptr;
    if (strstr(line, "] gimple_call <") != nullptr && g_regex_match(call_regex, line, 0, &call))
      add_call(calls, call, aggregate_regex);
  }
  fclose(dump);
  return calls;
}

bool aggregate_calls_has_location(GHashTable* calls, unsigned long line, unsigned long column)
{
  return g_hash_table_contains(calls, make_key(line, column));
}
