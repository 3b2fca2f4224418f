/* The dynamic linking information of a program or shared library on disk, read with libelf. */
#ifndef SMPI_LEAKS_PRIVATIZATION_ELF_FILE_H
#define SMPI_LEAKS_PRIVATIZATION_ELF_FILE_H

#include <elf.h>
#include <glib.h>

struct elf_file {
  GBytes* content; /* nullptr after elf_file_release_content */
  /* The ELF header, the segments and these sections lie inside `content`. An absent section is zeroed. */
  Elf64_Shdr dynamic;
  Elf64_Shdr strings;
  Elf64_Shdr symbols;
  Elf64_Shdr needed_versions;
  size_t loaded_size; /* size of the prefix of the file that the loader reads */
  size_t static_tls_size;
  int segment_count;
  const char* soname; /* or nullptr */
  const char* rpath;  /* DT_RPATH; nullptr if it is absent or DT_RUNPATH overrides it */
  bool has_runpath;
  bool defines_versions;
  bool uses_origin;
  bool has_mutable_state; /* true also if the file is stripped and has writable data */
  GPtrArray* needed;
  GPtrArray* imports;
  GHashTable* exports; /* functions and variables */
  /* The writable STB_GNU_UNIQUE symbols: inline variables, and statics of inline functions and templates. */
  GPtrArray* unique_variables;
  /* The other variables that an earlier definition overrides, by binding. Empty if the file defines versions. */
  GPtrArray* weak_variables;
  GPtrArray* global_variables;
};

/* Returns nullptr if `path` cannot be read, is not a valid 64-bit ELF file or has no dynamic section. */
struct elf_file* elf_file_read(const char* path);

/* `file` may be nullptr. */
void elf_file_destroy(struct elf_file* file);

/* Replaces the mapping in `file->content` with a heap copy, which a rebuild of the file does not change. */
void elf_file_snapshot_content(struct elf_file* file);
void elf_file_release_content(struct elf_file* file);

/* Whether the name of an undefined symbol starts with `prefix`. */
bool elf_file_has_import(const struct elf_file* file, const char* prefix);

/* Returns `text`, a path or a list of paths, with each $ORIGIN replaced by `directory`. The caller frees it. */
char* elf_file_expand_origin(const char* text, const char* directory);

#endif
