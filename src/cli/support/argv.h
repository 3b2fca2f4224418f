/* Builds and matches argument vectors. */
#ifndef SMPI_LEAKS_CLI_ARGV_H
#define SMPI_LEAKS_CLI_ARGV_H

#include <glib.h>

#define STRING_LIST(...) ((const char* const[]){__VA_ARGS__, nullptr})
#define IS_ONE_OF(string, ...) g_strv_contains(STRING_LIST(__VA_ARGS__), string)
#define ARGV_APPEND(argv, ...) argv_append_list(argv, STRING_LIST(__VA_ARGS__))

/* Appends the null-terminated `arguments` to `argv` without copying the strings. `arguments` may be nullptr. */
static inline void argv_append_list(GPtrArray* argv, const char* const* arguments)
{
  for (; arguments != nullptr && *arguments != nullptr; arguments++)
    g_ptr_array_add(argv, (char*)*arguments);
}

#endif
