/* Suppression files: their syntax and their patterns. */
#ifndef SMPI_LEAKS_SUPPRESSIONS_RULES_H
#define SMPI_LEAKS_SUPPRESSIONS_RULES_H

#include "report/model/kinds.h"

#include <glib.h>
#include <stdint.h>

enum { RULES_SIZE_LIMIT = 4 << 20 };

#define RULE_UNLIMITED UINT64_MAX

struct rule {
  uint32_t kinds; /* a bit for each kind that the rule applies to */
  char* pattern;
  uint64_t max; /* items per rank */
  char* text;   /* the whole rule, normalized */
  int line;
  uint64_t covered;
};

/* Returns an array of struct rule*, or nullptr with the error "FILE:LINE: cause", where FILE is `name`. */
GPtrArray* rules_parse(const char* name, const char* text, size_t length, GError** error);
GPtrArray* rules_read_file(const char* path, GError** error);

/* Matches as LeakSanitizer does: `pattern` is a substring of `text`, in which * is any text, and ^ and $ are anchors.
 */
bool rules_match_pattern(const char* pattern, const char* text);

#endif
