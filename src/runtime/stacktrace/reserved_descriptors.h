/* A reserve of file descriptors, so that a report can be written after the program has exhausted RLIMIT_NOFILE. */
#ifndef SMPI_LEAKS_STACKTRACE_RESERVED_DESCRIPTORS_H
#define SMPI_LEAKS_STACKTRACE_RESERVED_DESCRIPTORS_H

#include <sys/stat.h>

enum { RESERVED_DESCRIPTOR_CAPACITY = 8 };

/* Zero-initialized, it is empty. */
struct reserved_descriptors {
  int descriptors[RESERVED_DESCRIPTOR_CAPACITY];
  int count;
  struct stat file_status; /* of the anonymous file that all of them refer to */
};

/* Fills `reserve`, as far as descriptors are available. Preserves errno. */
void reserved_descriptors_acquire(struct reserved_descriptors* reserve);

/* Closes the descriptors of `reserve`, so that files can be opened. Async-signal-safe. */
void reserved_descriptors_release(struct reserved_descriptors* reserve);

#endif
