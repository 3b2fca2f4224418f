/* Writes a copy of a program or library with changed dependencies and symbol names. */
#ifndef SMPI_LEAKS_PRIVATIZATION_ELF_COPY_H
#define SMPI_LEAKS_PRIVATIZATION_ELF_COPY_H

#include "runtime/privatization/elf_file.h"

struct elf_changes {
  GHashTable* replacements;      /* DT_NEEDED name -> path of the library that replaces it */
  GPtrArray* added_dependencies; /* paths to append to the DT_NEEDED entries */
  GHashTable* undefined;         /* the symbols whose definitions become imports */
  GHashTable* renamed;           /* the symbols, defined or imported, whose names get `suffix` */
  const char* suffix;
  const char* origin;    /* the directory that replaces $ORIGIN */
  bool only_loaded_part; /* omits the section headers and the debug information */
};

/* Writes `original` with `changes` to `path`. The copy's soname is `path`, so it satisfies no other dependency. Returns
 * false, with errno set, on a write error. */
bool elf_copy_write(const struct elf_file* original, const struct elf_changes* changes, const char* path);

#endif
