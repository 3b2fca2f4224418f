#include "runtime/conformance/io/file_pointers.h"

#include "runtime/conformance/io/disk_model.h"
#include "runtime/conformance/io/file_collectives.h"
#include "runtime/conformance/io/file_timing.h"
#include "runtime/intercept/pipeline.h"

#include <inttypes.h>
#include <stdckdint.h>

static bool check_seek(const struct file* file, int whence, GError** error)
{
  if (whence == MPI_SEEK_SET || whence == MPI_SEEK_CUR || whence == MPI_SEEK_END)
    return file_check_not_sequential(file, error);
  g_set_error(error, FILE_ERROR, MPI_ERR_ARG, "whence is not MPI_SEEK_SET, MPI_SEEK_CUR or MPI_SEEK_END: %d", whence);
  return false;
}

/* Changes `*position` only if it succeeds. */
static void move_pointer(const struct file* file, int64_t* position, int64_t offset, int whence, GError** error)
{
  int64_t origin = whence == MPI_SEEK_CUR ? *position : 0;
  if (whence == MPI_SEEK_END)
    origin =
        file_view_find_end(&file->view, file->shared->storage->get_size(file->shared, error), file->view.element_size);
  int64_t target = 0;
  if (*error != nullptr || !file_view_convert_offset(&file->view, offset, &target, error))
    return;
  if (ckd_add(&target, target, origin) || target < 0)
    g_set_error(error, FILE_ERROR, MPI_ERR_ARG, "offset %" PRId64 " from the position %" PRId64 " is outside the view",
                offset, origin / file->view.element_size);
  else
    *position = target;
}

static int seek_individual(MPI_File handle, MPI_Offset offset, int whence)
{
  struct file* file = file_from_handle(handle);
  GError* error = nullptr;
  if (check_seek(file, whence, &error))
    move_pointer(file, &file->position, offset, whence, &error);
  if (error == nullptr && disk_model_is_used(file))
    disk_model_set_pointer(file, false, file->position);
  return file_return_error(error);
}

/* The argument is the offset, and the result the new position. */
static int64_t move_shared_pointer(struct file* file, int64_t value, GError** error)
{
  move_pointer(file, &file->shared->position, value, call_get_int(call_get_current(), P_INT), error);
  return file->shared->position;
}

static int seek_shared(MPI_File handle, MPI_Offset offset, int whence)
{
  struct file* file = file_from_handle(handle);
  GError* error = nullptr;
  check_seek(file, whence, &error);
  int64_t position =
      file_collectives_run_step(file, (struct collective_step){move_shared_pointer, "offset", offset}, &error);
  if (error == nullptr && disk_model_is_used(file))
    disk_model_set_pointer(file, true, position);
  return file_return_error(error);
}

static int store_position(const struct file* file, int64_t position, MPI_Offset* offset)
{
  GError* error = nullptr;
  if (file_check_not_sequential(file, &error))
    *offset = position / file->view.element_size;
  return file_return_error(error);
}

static int get_individual_position(MPI_File handle, MPI_Offset* offset)
{
  return store_position(file_from_handle(handle), file_from_handle(handle)->position, offset);
}

static int get_shared_position(MPI_File handle, MPI_Offset* offset)
{
  struct file* file = file_from_handle(handle);
  int64_t position = file->shared->position;
  file_timing_wait_for_query(file);
  return store_position(file, position, offset);
}

void file_pointers_init(void)
{
  PIPELINE_IMPLEMENT(File_seek, seek_individual);
  PIPELINE_IMPLEMENT(File_seek_shared, seek_shared);
  PIPELINE_IMPLEMENT(File_get_position, get_individual_position);
  PIPELINE_IMPLEMENT(File_get_position_shared, get_shared_position);
}
