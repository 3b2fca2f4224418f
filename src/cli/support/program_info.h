/* Reads the properties of a program or a library from its ELF header, dynamic section and dynamic symbols. */
#ifndef SMPI_LEAKS_CLI_PROGRAM_INFO_H
#define SMPI_LEAKS_CLI_PROGRAM_INFO_H

#include <stddef.h>

struct program_info {
  bool is_script;
  bool is_library;
  bool is_executable;
  bool has_main;
  bool has_mpi_init;
  bool imports_smpi_init;
  bool needs_other_mpi;
  bool needs_other_libraries;     /* besides SimGrid and the C library */
  size_t version_count;           /* of the symbol versions that it defines */
  char other_simgrid_release[16]; /* the release that it needs, or "" if that is the module's */
};

/* Returns false with errno set if `path` cannot be opened. */
bool program_info_read_file(const char* path, struct program_info* info);

/* Returns the major and minor version of the SimGrid that the module is built for. */
const char* get_simgrid_release();

#endif
