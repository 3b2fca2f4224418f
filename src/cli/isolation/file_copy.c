#include "cli/isolation/file_copy.h"

#include "cli/isolation/scoped_descriptor.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>

/* The user owns every copy, so the owner bits of another user's file become this user's permissions on it. */
static mode_t get_copy_mode(const char* origin, const struct stat* status)
{
  if (status->st_uid == geteuid())
    return status->st_mode & ALLPERMS;
  return (status->st_mode & (S_IRWXG | S_IRWXO)) | (access(origin, R_OK) == 0 ? S_IRUSR : 0) |
         (access(origin, W_OK) == 0 ? S_IWUSR : 0) | (access(origin, X_OK) == 0 ? S_IXUSR : 0);
}

static bool set_times(const char* path, const struct stat* status)
{
  return utimensat(AT_FDCWD, path, (struct timespec[]){status->st_atim, status->st_mtim}, AT_SYMLINK_NOFOLLOW) == 0;
}

bool create_placeholder(const char* path, const char* origin, const struct stat* status)
{
  if (S_ISDIR(status->st_mode))
    return mkdir(path, S_IRWXU) == 0 && chmod(path, get_copy_mode(origin, status)) == 0;
  if (S_ISREG(status->st_mode))
    return mknod(path, S_IFREG | S_IRUSR | S_IWUSR, 0) == 0 && truncate(path, status->st_size) == 0 &&
           chmod(path, get_copy_mode(origin, status)) == 0 && set_times(path, status);
  g_autofree char* target = S_ISLNK(status->st_mode) ? g_file_read_link(origin, nullptr) : g_strdup(origin);
  return target != nullptr && symlink(target, path) == 0;
}

/* Preserves holes. `destination` already has the size of `source`. */
static bool copy_content(int source, int destination)
{
  if (ioctl(destination, FICLONE, source) == 0)
    return true;
  for (off_t offset = 0; (offset = lseek(source, offset, SEEK_DATA)) >= 0;) {
    off_t end = lseek(source, offset, SEEK_HOLE);
    if (end < 0 || lseek(destination, offset, SEEK_SET) < 0)
      return false;
    ssize_t length = sendfile(destination, source, &offset, (size_t)(end - offset));
    if (length <= 0)
      return length == 0;
  }
  return errno == ENXIO;
}

bool fill_placeholder(const char* path, const char* origin)
{
  struct stat status;
  AUTO_CLOSE int source = open(origin, O_RDONLY | O_CLOEXEC);
  if (source < 0 || stat(path, &status) != 0 || chmod(path, S_IRWXU) != 0)
    return false;
  AUTO_CLOSE int destination = open(path, O_WRONLY | O_CLOEXEC);
  return destination >= 0 && copy_content(source, destination) && chmod(path, status.st_mode) == 0 &&
         set_times(path, &status);
}

void remove_tree(int parent, const char* name) /* NOLINT(misc-no-recursion) */
{
  if (unlinkat(parent, name, 0) == 0 || errno != EISDIR)
    return;
  fchmodat(parent, name, S_IRWXU, 0);
  int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  DIR* directory = descriptor >= 0 ? fdopendir(descriptor) : nullptr;
  if (directory == nullptr)
    return;
  for (const struct dirent* entry = nullptr; (entry = readdir(directory)) != nullptr;) {
    if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
      remove_tree(descriptor, entry->d_name);
  }
  closedir(directory);
  unlinkat(parent, name, AT_REMOVEDIR);
}
