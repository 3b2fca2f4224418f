/* A file descriptor that is closed at the end of its scope. */
#ifndef SMPI_LEAKS_ISOLATION_SCOPED_DESCRIPTOR_H
#define SMPI_LEAKS_ISOLATION_SCOPED_DESCRIPTOR_H

#include <errno.h>
#include <glib.h>
#include <unistd.h>

/* Preserves errno. */
static inline void close_descriptor(const int* descriptor)
{
  int saved_errno = errno;
  if (*descriptor >= 0)
    close(*descriptor);
  errno = saved_errno;
}

#define AUTO_CLOSE [[gnu::cleanup(close_descriptor)]]

#endif
