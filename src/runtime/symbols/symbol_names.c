#include "runtime/symbols/symbol_names.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

/* The C++ runtime exports it with C linkage, and declares it in a C++ header only. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
char* __cxa_demangle(const char* symbol, char* buffer, size_t* length, int* status);

bool symbol_names_is_mangled(const char* symbol)
{
  return symbol != nullptr && g_str_has_prefix(symbol, "_Z");
}

const char* symbol_names_demangle_function(const char* symbol)
{
  if (symbol == nullptr)
    return nullptr;
  g_autofree char* without_clone_suffix = g_strndup(symbol, strcspn(symbol, "."));
  /* SMPI's Fortran compilers rename the program unit. */
  if (strcmp(without_clone_suffix, "user_main") == 0 || strcmp(without_clone_suffix, "user_main_") == 0)
    return g_intern_static_string("main");
  g_autofree char* demangled =
      symbol_names_is_mangled(symbol) ? __cxa_demangle(without_clone_suffix, nullptr, nullptr, nullptr) : nullptr;
  return g_intern_string(demangled != nullptr ? demangled : without_clone_suffix);
}

/* SMPI's Fortran compilers compile x.f90 as x.f90_<10 random characters>.f90. */
static void remove_temporary_suffix(char* path)
{
  const size_t suffix_length = strlen("_XXXXXXXXXX");
  char* extension = strrchr(path, '.');
  if (extension == nullptr || g_ascii_tolower(extension[1]) != 'f' ||
      (size_t)(extension - path) <= suffix_length + strlen(extension))
    return;
  char* suffix = extension - suffix_length;
  if (*suffix == '_' && strncmp(suffix - strlen(extension), extension, strlen(extension)) == 0)
    *suffix = '\0';
}

const char* symbol_names_normalize_source_path(const char* file, const char* directory)
{
  bool has_absolute_directory = directory != nullptr && g_path_is_absolute(directory);
  g_autofree char* path = has_absolute_directory || g_path_is_absolute(file)
                              ? g_canonicalize_filename(file, has_absolute_directory ? directory : "/")
                              : g_strdup(file);
  remove_temporary_suffix(path);
  return g_intern_string(path);
}

/* Skips the P of a PMPI_ prefix in `*symbol`. Returns its length without a clone suffix, a trailing underscore, or the
 * suffix of a specific procedure of the Fortran modules. */
static size_t extract_stem(const char** symbol)
{
  static const char* const suffixes[] = {"_", "_f08", "_f08ts", "_cptr"};
  if (g_ascii_strncasecmp(*symbol, "PMPI_", strlen("PMPI_")) == 0)
    (*symbol)++;
  size_t length = strcspn(*symbol, ".");
  size_t suffix_count = g_str_has_prefix(*symbol, "mpi_") ? G_N_ELEMENTS(suffixes) : 1;
  for (size_t i = 0; i < suffix_count; i++) {
    size_t suffix_length = strlen(suffixes[i]);
    if (length >= suffix_length && strncmp(*symbol + length - suffix_length, suffixes[i], suffix_length) == 0)
      length -= suffix_length;
  }
  return length;
}

bool symbol_names_is_same_function(const char* first, const char* second)
{
  size_t length = extract_stem(&first);
  return length == extract_stem(&second) && g_ascii_strncasecmp(first, second, length) == 0;
}

static bool has_any_prefix(const char* text, const char* const* prefixes)
{
  for (; text != nullptr && *prefixes != nullptr; prefixes++) {
    if (g_str_has_prefix(text, *prefixes))
      return true;
  }
  return false;
}

bool symbol_names_is_runtime_source(const char* path)
{
  static const char* const directories[] = {"/libstdc++-v3/", "/libgfortran/", "/libgomp/", "/libgcc/"};
  for (size_t i = 0; i < G_N_ELEMENTS(directories); i++) {
    if (strstr(path, directories[i]) != nullptr)
      return true;
  }
  return false;
}

bool symbol_names_is_system_header(const char* path)
{
  static const char* const directories[] = {"/usr/include/", "/usr/lib/", "/usr/local/include/", "/usr/local/lib/",
                                            nullptr};
  /* The other patterns match the headers of a cross compiler, or of a compiler with another installation prefix. */
  return has_any_prefix(path, directories) || strstr(path, "/include/c++/") != nullptr ||
         strstr(path, "/lib/gcc/") != nullptr || strstr(path, "/lib/clang/") != nullptr ||
         symbol_names_is_runtime_source(path) ||
         (g_str_has_prefix(path, "/usr/") && strstr(path, "-linux-gnu/include/") != nullptr);
}

bool symbol_names_is_runtime_symbol(const char* symbol)
{
  /* The mangled forms of the namespaces std, __gnu_cxx and __cxxabiv1, of std's abbreviated classes, and of operator
   * new. */
  static const char* const prefixes[] = {
      "_ZS",  "_ZNS", "_ZNKS",  "_ZN9__gnu_cxx", "_ZNK9__gnu_cxx",          "_ZN10__cxxabiv1",
      "_Znw", "_Zna", "__cxa_", "_gfortran",     "_GLOBAL__sub_I_eh_alloc", nullptr};
  return has_any_prefix(symbol, prefixes);
}

const char* symbol_names_get_mpi_call(const char* symbol)
{
  size_t length = symbol == nullptr ? 0 : extract_stem(&symbol);
  if (length <= strlen("MPI_") || g_ascii_strncasecmp(symbol, "MPI_", strlen("MPI_")) != 0)
    return nullptr;
  g_autofree char* name = g_strndup(symbol, length);
  for (size_t i = 0; i <= strlen("MPI_"); i++)
    name[i] = g_ascii_toupper(name[i]);
  return g_intern_string(name);
}
