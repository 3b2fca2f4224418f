/* A trapped file system call, with its paths read from the caller and resolved. */
#ifndef SMPI_LEAKS_ISOLATION_FILE_ACCESS_H
#define SMPI_LEAKS_ISOLATION_FILE_ACCESS_H

#include "cli/isolation/file_syscalls.h"
#include "cli/isolation/path_resolution.h"
#include "cli/isolation/trapped_call.h"

struct file_operand {
  struct resolved_path resolved;
  const char* suffix; /* "/" or "/." if the path ends in a way that requires a directory, else "" */
};

struct file_access {
  const struct trapped_call* call;
  const struct file_syscall* syscall;
  struct path_context context;
  int flags;
  int operand_count; /* 0 if the call involves no directory entry */
  struct file_operand operands[2];
  int error; /* as resolve_path returns it; also -1, with errno set, if the caller's memory is inaccessible */
};

/* The `thread_id` of `context` is taken from `call`. */
struct file_access file_access_decode_call(const struct trapped_call* call, struct path_context context);

void file_access_destroy(struct file_access* file_access);

/* Whether the call, if it succeeded, would change something that other runs can read. */
bool file_access_is_shared_write(const struct file_access* file_access);

/* Whether it opens a file with flags that permit a change. */
bool file_access_is_open_for_writing(const struct file_access* file_access);

#endif
