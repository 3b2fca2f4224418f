/* A reference implementation of suppression patterns. It tries every split, in exponential time. */
#ifndef SMPI_LEAKS_REFERENCE_PATTERN_H
#define SMPI_LEAKS_REFERENCE_PATTERN_H

static inline bool reference_match_prefix(const char* pattern, const char* text) /* NOLINT(misc-no-recursion) */
{
  if (*pattern == '\0')
    return true;
  if (*pattern == '$' && pattern[1] == '\0')
    return *text == '\0';
  if (*pattern == '*')
    return reference_match_prefix(pattern + 1, text) || (*text != '\0' && reference_match_prefix(pattern, text + 1));
  return *pattern == *text && reference_match_prefix(pattern + 1, text + 1);
}

static inline bool reference_match_pattern(const char* pattern, const char* text)
{
  if (*pattern == '^')
    return reference_match_prefix(pattern + 1, text);
  while (!reference_match_prefix(pattern, text)) {
    if (*text++ == '\0')
      return false;
  }
  return true;
}

#endif
