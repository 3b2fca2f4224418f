#include "runtime/conformance/io/posix_transfer.h"
#include "runtime/conformance/io/storage.h"
#include "runtime/simgrid/computation_timer.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Evaluates a system call, again if a signal interrupts it. Its time is no computation of the rank. */
#define RUN_SYSTEM_CALL(expression) (computation_timer_pause(), end_system_call((int)TEMP_FAILURE_RETRY(expression)))

static int end_system_call(int result)
{
  int error_number = errno;
  computation_timer_resume();
  errno = error_number;
  return result;
}

static int get_error_class(int error_number)
{
  switch (error_number) {
    case ENOENT:
      return MPI_ERR_NO_SUCH_FILE;
    case EEXIST:
      return MPI_ERR_FILE_EXISTS;
    case ENAMETOOLONG:
    case ENOTDIR:
    case EISDIR:
    case ELOOP:
      return MPI_ERR_BAD_FILE;
    case EACCES:
    case EPERM:
      return MPI_ERR_ACCESS;
    case ENOSPC:
    case EFBIG:
      return MPI_ERR_NO_SPACE;
    case EDQUOT:
      return MPI_ERR_QUOTA;
    case EROFS:
      return MPI_ERR_READ_ONLY;
    case EBUSY:
    case ETXTBSY:
      return MPI_ERR_FILE_IN_USE;
    case ENOMEM:
      return MPI_ERR_NO_MEM;
    case EFAULT:
      return MPI_ERR_BUFFER;
    default:
      return MPI_ERR_IO;
  }
}

/* Keeps an error that is already set. */
static void set_system_error(GError** error, int error_number, const char* action, const char* path)
{
  if (*error == nullptr)
    g_set_error(error, FILE_ERROR, get_error_class(error_number), "cannot %s '%s': %s", action, path,
                g_strerror(error_number));
}

/* All ranks share the limit that each would have alone on a cluster. */
static void raise_descriptor_limit(void)
{
  struct rlimit limit;
  if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < limit.rlim_max) {
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
  }
}

static int get_open_flags(int access_mode)
{
  int flags = O_CLOEXEC | O_NOCTTY;
  if ((access_mode & MPI_MODE_RDONLY) == 0)
    flags |= (access_mode & MPI_MODE_WRONLY) != 0 ? O_WRONLY : O_RDWR;
  if ((access_mode & MPI_MODE_CREATE) != 0)
    flags |= (access_mode & MPI_MODE_EXCL) != 0 ? O_CREAT | O_EXCL : O_CREAT;
  return flags;
}

static void check_opened_file(const struct shared_file* shared, GError** error)
{
  struct stat opened;
  if (RUN_SYSTEM_CALL(fstat(shared->descriptor, &opened)) != 0)
    set_system_error(error, errno, "open", shared->path);
  else if (S_ISDIR(opened.st_mode))
    set_system_error(error, EISDIR, "open", shared->path);
  for (guint i = 0; *error == nullptr && i < shared->other_paths->len; i++) {
    const char* path = shared->other_paths->pdata[i];
    struct stat other;
    if (RUN_SYSTEM_CALL(stat(path, &other)) != 0 || other.st_dev != opened.st_dev || other.st_ino != opened.st_ino)
      g_set_error(error, FILE_ERROR, MPI_ERR_NOT_SAME, "filename is '%s' on one rank and '%s' on another", shared->path,
                  path);
  }
}

/* Returns the errno value of closing the file's descriptor, or 0. Linux releases a descriptor also on EINTR. */
static int close_descriptors(struct shared_file* shared)
{
  computation_timer_pause();
  int error_number = shared->descriptor >= 0 && close(shared->descriptor) != 0 && errno != EINTR ? errno : 0;
  if (shared->directory_descriptor >= 0)
    close(shared->directory_descriptor);
  computation_timer_resume();
  shared->descriptor = shared->directory_descriptor = -1;
  return error_number;
}

static void open_file(struct shared_file* shared, GError** error)
{
  raise_descriptor_limit();
  shared->descriptor = shared->directory_descriptor = -1;
  bool needs_directory = (shared->access_mode & MPI_MODE_DELETE_ON_CLOSE) != 0 && !g_path_is_absolute(shared->path);
  if (needs_directory)
    shared->directory_descriptor = RUN_SYSTEM_CALL(open(".", O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!needs_directory || shared->directory_descriptor >= 0)
    shared->descriptor = RUN_SYSTEM_CALL(open(shared->path, get_open_flags(shared->access_mode), 0666));
  if (shared->descriptor < 0)
    set_system_error(error, errno, "open", shared->path);
  else
    check_opened_file(shared, error);
  if (*error != nullptr)
    close_descriptors(shared);
}

static void close_file(struct shared_file* shared, GError** error)
{
  /* Another open of the same file may have deleted it. */
  int directory = shared->directory_descriptor >= 0 ? shared->directory_descriptor : AT_FDCWD;
  if ((shared->access_mode & MPI_MODE_DELETE_ON_CLOSE) != 0 &&
      RUN_SYSTEM_CALL(unlinkat(directory, shared->path, 0)) != 0 && errno != ENOENT)
    set_system_error(error, errno, "delete", shared->path);
  int error_number = close_descriptors(shared);
  if (error_number != 0)
    set_system_error(error, error_number, "close", shared->path);
}

static void remove_file(const char* path, GError** error)
{
  if (RUN_SYSTEM_CALL(unlink(path)) != 0)
    set_system_error(error, errno, "delete", path);
}

static int64_t get_size(const struct shared_file* shared, GError** error)
{
  struct stat status = {};
  if (RUN_SYSTEM_CALL(fstat(shared->descriptor, &status)) != 0)
    set_system_error(error, errno, "get the size of", shared->path);
  return status.st_size;
}

static void set_size(struct shared_file* shared, int64_t size, GError** error)
{
  shared->needs_flush = true;
  /* ftruncate rejects /dev/null, whose size is always 0. */
  if (get_size(shared, error) != size && RUN_SYSTEM_CALL(ftruncate(shared->descriptor, size)) != 0)
    set_system_error(error, errno, "resize", shared->path);
}

static void preallocate_file(struct shared_file* shared, int64_t size, GError** error)
{
  shared->needs_flush = true;
  if (size == 0 || RUN_SYSTEM_CALL(fallocate(shared->descriptor, 0, 0, size)) == 0)
    return;
  /* The emulation in posix_fallocate would rewrite bytes of the file. */
  if (errno != EOPNOTSUPP)
    set_system_error(error, errno, "preallocate", shared->path);
  else if (get_size(shared, error) < size && *error == nullptr)
    set_size(shared, size, error);
}

static void flush_file(struct shared_file* shared, GError** error)
{
  /* EINVAL means that the file is a device without storage. */
  if (shared->needs_flush && RUN_SYSTEM_CALL(fdatasync(shared->descriptor)) != 0 && errno != EINVAL)
    set_system_error(error, errno, "synchronize", shared->path);
  shared->needs_flush = false;
}

static int64_t transfer_data(const struct file* file, const struct data_access* access, GError** error)
{
  file->shared->needs_flush |= access->direction == ACCESS_WRITE;
  int error_number = 0;
  /* Pausing the timer takes longer than one short transfer. */
  constexpr int64_t SHORT_TRANSFER_BYTES = 4096;
  bool is_long = access->byte_count > SHORT_TRANSFER_BYTES || !file->view.stored_type->is_dense;
  if (is_long)
    computation_timer_pause();
  int64_t byte_count = posix_transfer_move_data(file->shared->descriptor, &file->view, access, &error_number);
  if (is_long)
    computation_timer_resume();
  if (error_number != 0)
    set_system_error(error, error_number, access->direction == ACCESS_READ ? "read" : "write", file->shared->path);
  return byte_count;
}

const struct storage posix_storage = {open_file, close_file,       remove_file, get_size,
                                      set_size,  preallocate_file, flush_file,  transfer_data};
