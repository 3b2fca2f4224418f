#include "runtime/conformance/io/file.h"

#include "runtime/conformance/environment/errors.h"

#include <inttypes.h>

int file_return_error(GError* error)
{
  if (error == nullptr)
    return MPI_SUCCESS;
  int error_code = errors_describe_error(error->code, "%s", error->message);
  g_error_free(error);
  return error_code;
}

bool file_check_not_negative(int64_t value, const char* parameter_name, GError** error)
{
  if (value < 0)
    g_set_error(error, FILE_ERROR, MPI_ERR_ARG, "%s is negative: %" PRId64, parameter_name, value);
  return value >= 0;
}

static bool check_mode_is_unset(const struct file* file, int mode, const char* mode_name, int error_class,
                                GError** error)
{
  bool is_unset = (file->shared->access_mode & mode) == 0;
  if (!is_unset)
    g_set_error(error, FILE_ERROR, error_class, "the file '%s' was opened with %s", file->shared->path, mode_name);
  return is_unset;
}

bool file_check_direction(const struct file* file, enum access_direction direction, GError** error)
{
  return direction == ACCESS_READ
             ? check_mode_is_unset(file, MPI_MODE_WRONLY, "MPI_MODE_WRONLY", MPI_ERR_ACCESS, error)
             : check_mode_is_unset(file, MPI_MODE_RDONLY, "MPI_MODE_RDONLY", MPI_ERR_READ_ONLY, error);
}

bool file_check_not_sequential(const struct file* file, GError** error)
{
  return check_mode_is_unset(file, MPI_MODE_SEQUENTIAL, "MPI_MODE_SEQUENTIAL", MPI_ERR_UNSUPPORTED_OPERATION, error);
}
