#include "runtime/stacktrace/reserved_descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static constexpr rlim_t DEFAULT_DESCRIPTOR_LIMIT = 1024;

/* High numbers leave the numbering of the program's descriptors unchanged. A number above the default limit would
 * enlarge the kernel's descriptor table. */
static int get_min_descriptor(void)
{
  struct rlimit limit = {DEFAULT_DESCRIPTOR_LIMIT, DEFAULT_DESCRIPTOR_LIMIT};
  getrlimit(RLIMIT_NOFILE, &limit);
  return MAX((int)MIN(limit.rlim_cur, DEFAULT_DESCRIPTOR_LIMIT) - RESERVED_DESCRIPTOR_CAPACITY, STDERR_FILENO + 1);
}

void reserved_descriptors_acquire(struct reserved_descriptors* reserve)
{
  int saved_errno = errno;
  int original = memfd_create("smpi-leaks", MFD_CLOEXEC);
  if (original >= 0) {
    int min_descriptor = get_min_descriptor();
    fstat(original, &reserve->file_status);
    for (int duplicate = 0; reserve->count < RESERVED_DESCRIPTOR_CAPACITY &&
                            (duplicate = fcntl(original, F_DUPFD_CLOEXEC, min_descriptor)) >= 0;)
      reserve->descriptors[reserve->count++] = duplicate;
    if (reserve->count < RESERVED_DESCRIPTOR_CAPACITY && original > STDERR_FILENO)
      reserve->descriptors[reserve->count++] = original;
    else
      close(original);
  }
  errno = saved_errno;
}

void reserved_descriptors_release(struct reserved_descriptors* reserve)
{
  while (reserve->count > 0) {
    int descriptor = reserve->descriptors[--reserve->count];
    struct stat status;
    /* The program may have closed the descriptor and reused its number for another file. */
    if (fstat(descriptor, &status) == 0 && status.st_dev == reserve->file_status.st_dev &&
        status.st_ino == reserve->file_status.st_ino)
      close(descriptor);
  }
}
