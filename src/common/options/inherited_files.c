#include "common/options/inherited_files.h"

#include <fcntl.h>
#include <glib.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_writable(int descriptor)
{
  return (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

char* inherited_files_list(bool* has_writable)
{
  GString* list = g_string_new(nullptr);
  *has_writable = false;
  g_autoptr(GDir) listing = g_dir_open("/proc/self/fd", 0, nullptr);
  for (const char* name = nullptr; listing != nullptr && (name = g_dir_read_name(listing)) != nullptr;) {
    int descriptor = (int)strtol(name, nullptr, 10);
    struct stat status;
    if (descriptor > STDERR_FILENO && fcntl(descriptor, F_GETFD) == 0 && fstat(descriptor, &status) == 0 &&
        S_ISREG(status.st_mode)) {
      g_string_append_printf(list, " %d %ld", descriptor, lseek(descriptor, 0, SEEK_CUR));
      *has_writable |= is_writable(descriptor);
    }
  }
  return g_string_free(list, FALSE);
}

static int copy_to_memory(int descriptor, int flags)
{
  int copy = memfd_create("inherited file", 0);
  for (off_t offset = 0; sendfile(copy, descriptor, &offset, G_MAXINT) > 0;)
    continue;
  fcntl(copy, F_SETFL, flags);
  return copy;
}

void inherited_files_reopen(const char* list)
{
  for (char* cursor = (char*)list; *cursor != '\0';) {
    int descriptor = (int)strtol(cursor, &cursor, 10);
    off_t offset = strtol(cursor, &cursor, 10);
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
      continue; /* a wrapper has closed it */
    int flags = fcntl(descriptor, F_GETFL) & (O_ACCMODE | O_APPEND);
    g_autofree char* path = g_strdup_printf("/proc/self/fd/%d", descriptor);
    /* A deleted file has no entry in the view. */
    int reopened = status.st_nlink != 0 ? open(path, flags) : -1;
    if (reopened < 0)
      reopened = copy_to_memory(descriptor, flags);
    lseek(reopened, offset, SEEK_SET);
    close(descriptor);
    dup2(reopened, descriptor);
    close(reopened);
  }
}
