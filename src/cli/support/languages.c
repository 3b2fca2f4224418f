#include "cli/support/languages.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

static const struct {
  const char* compiler;
  const char* suffixes[7];
} languages[] = {
    [LANGUAGE_C] = {"mpicc", {".c"}},
    [LANGUAGE_CXX] = {"mpicxx", {".cpp", ".cc", ".cxx", ".c++", ".cp", ".cppm"}},
    [LANGUAGE_FIXED_FORTRAN] = {"mpif77", {".f", ".for", ".ftn", ".f77", ".fpp"}},
    [LANGUAGE_FORTRAN] = {"mpif90", {".f90", ".f95", ".f03", ".f08", ".f18"}},
};

enum language language_detect_from_path(const char* path)
{
  const char* suffix = strrchr(path, '.');
  if (suffix == nullptr)
    return LANGUAGE_NONE;
  if (strcmp(suffix, ".C") == 0)
    return LANGUAGE_CXX;
  g_autofree char* lowercase_suffix = g_ascii_strdown(suffix, -1);
  for (enum language language = LANGUAGE_C; language <= LANGUAGE_FORTRAN; language++) {
    if (g_strv_contains(languages[language].suffixes, lowercase_suffix))
      return language;
  }
  return LANGUAGE_NONE;
}

const char* language_get_compiler(enum language language)
{
  return languages[language].compiler;
}

void languages_print_suffixes(void)
{
  for (enum language language = LANGUAGE_C; language <= LANGUAGE_FORTRAN; language++) {
    for (const char* const* suffix = languages[language].suffixes; *suffix != nullptr; suffix++)
      printf("suffix %s\n", *suffix);
  }
}
