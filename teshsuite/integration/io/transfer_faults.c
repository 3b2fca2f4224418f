/* A preloaded library that counts pread and pwrite on the file that $OBSERVED_FILE names. With $INJECT_FAULTS, every
 * second call is interrupted, and the others transfer at most 7 bytes. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static long read_count, write_count;

static ssize_t transfer_bytes(long number, long* call_count, int descriptor, const void* data, size_t length,
                              off_t offset)
{
  struct stat observed, opened;
  if (stat(getenv("OBSERVED_FILE"), &observed) == 0 && fstat(descriptor, &opened) == 0 &&
      observed.st_ino == opened.st_ino && observed.st_dev == opened.st_dev) {
    ++*call_count;
    if (getenv("INJECT_FAULTS") != NULL && *call_count % 2 == 0) {
      errno = EINTR;
      return -1;
    }
    if (getenv("INJECT_FAULTS") != NULL && length > 7)
      length = 7;
  }
  return syscall(number, descriptor, data, length, offset);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved */
ssize_t pread(int descriptor, void* data, size_t length, off_t offset)
{
  return transfer_bytes(SYS_pread64, &read_count, descriptor, data, length, offset);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved */
ssize_t pwrite(int descriptor, const void* data, size_t length, off_t offset)
{
  return transfer_bytes(SYS_pwrite64, &write_count, descriptor, data, length, offset);
}

__attribute__((destructor)) static void print_counts(void)
{
  if (write_count != 0)
    dprintf(STDERR_FILENO, "%ld reads, %ld writes\n", read_count, write_count);
}
