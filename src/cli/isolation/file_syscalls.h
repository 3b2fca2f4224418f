/* The system calls that name or change a file, and the seccomp filter that passes them to a listener. */
#ifndef SMPI_LEAKS_ISOLATION_FILE_SYSCALLS_H
#define SMPI_LEAKS_ISOLATION_FILE_SYSCALLS_H

#include <linux/seccomp.h>

enum file_operation : unsigned char {
  FILE_INSPECT, /* reads metadata */
  FILE_ATTACH,  /* makes the entry part of the caller's state, as chdir does */
  FILE_EXECUTE,
  FILE_OPEN,
  /* Those below always write. */
  FILE_MODIFY,
  FILE_CREATE,
  FILE_BIND,
  FILE_REMOVE,
  FILE_RENAME,
  FILE_LINK,
  FILE_OPTIONAL,    /* cannot be redirected, and callers have a fallback for ENOSYS */
  FILE_UNSUPPORTED, /* cannot be redirected */
};

/* Argument positions count from 1, and 0 means that the call has no such argument. */
struct path_arguments {
  unsigned char descriptor; /* of the base directory, or of the file itself if there is no path */
  unsigned char path;
};

struct buffer_argument {
  unsigned char position;
  unsigned char size_position;
  unsigned short size; /* in bytes, without `size_position` */
};

struct file_syscall {
  int number;
  enum file_operation operation;
  struct path_arguments paths[2];
  bool follows_link;             /* in the last component of the first path, unless the flags say otherwise */
  unsigned char flags;           /* O_* for FILE_OPEN, RENAME_* for FILE_RENAME, else AT_* */
  unsigned char mode;            /* subject to the umask */
  unsigned char string;          /* an input that is not resolved */
  unsigned char address_size;    /* if the path argument is a socket address */
  struct buffer_argument buffer; /* output for FILE_INSPECT, else input */
};

/* Returns the description of a call that the filter has passed to the listener. */
const struct file_syscall* file_syscalls_find_row(const struct seccomp_data* call);

/* Installs the filter in the calling process. Without `traps_reads`, it passes only calls that may write. Returns the
 * listener, or -1 with errno set. Async-signal-safe. */
int file_syscalls_install_filter(bool traps_reads);

#endif
