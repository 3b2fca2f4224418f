#include "runtime/conformance/io/file_properties.h"

#include "runtime/conformance/environment/properties.h"
#include "runtime/conformance/io/file_collectives.h"
#include "runtime/conformance/io/file_timing.h"
#include "runtime/conformance/io/storage.h"
#include "runtime/intercept/pipeline.h"

static int get_size(MPI_File handle, MPI_Offset* size)
{
  struct file* file = file_from_handle(handle);
  GError* error = nullptr;
  *size = file->shared->storage->get_size(file->shared, &error);
  file_timing_wait_for_query(file);
  return file_return_error(error);
}

static int change_size(struct file* file, collective_action* action, int64_t size)
{
  GError* error = nullptr;
  if (file_check_not_negative(size, "size", &error) && file_check_direction(file, ACCESS_WRITE, &error))
    file_check_not_sequential(file, &error);
  file_collectives_run_step(file, (struct collective_step){action, "size", size}, &error);
  return file_return_error(error);
}

static int64_t resize_shared_file(struct file* file, int64_t size, GError** error)
{
  file->shared->storage->set_size(file->shared, size, error);
  return 0;
}

static int set_size(MPI_File handle, MPI_Offset size)
{
  return change_size(file_from_handle(handle), resize_shared_file, size);
}

static int64_t preallocate_shared_file(struct file* file, int64_t size, GError** error)
{
  file->shared->storage->preallocate(file->shared, size, error);
  return 0;
}

static int preallocate_file(MPI_File handle, MPI_Offset size)
{
  return change_size(file_from_handle(handle), preallocate_shared_file, size);
}

static int64_t flush_shared_file(struct file* file, [[maybe_unused]] int64_t value, GError** error)
{
  file->shared->storage->flush(file->shared, error);
  return 0;
}

static int sync_file(MPI_File handle)
{
  GError* error = nullptr;
  file_collectives_run_step(file_from_handle(handle), (struct collective_step){flush_shared_file}, &error);
  return file_return_error(error);
}

/* Every access is atomic, so the flag is only stored. */
static int set_atomicity(MPI_File handle, int flag)
{
  file_from_handle(handle)->is_atomic = flag != 0;
  return MPI_SUCCESS;
}

static int get_atomicity(MPI_File handle, int* flag)
{
  *flag = file_from_handle(handle)->is_atomic;
  return MPI_SUCCESS;
}

static int get_access_mode(MPI_File handle, int* access_mode)
{
  *access_mode = file_from_handle(handle)->shared->access_mode;
  return MPI_SUCCESS;
}

static int get_group(MPI_File handle, MPI_Group* group)
{
  *group = group_create_handle(file_from_handle(handle)->communicator->local_members);
  return MPI_SUCCESS;
}

static int set_info(MPI_File handle, MPI_Info info)
{
  properties_merge_hints(file_from_handle(handle), info);
  return MPI_SUCCESS;
}

static int get_info(MPI_File handle, MPI_Info* info)
{
  *info = properties_publish_hints(file_from_handle(handle));
  return MPI_SUCCESS;
}

void file_properties_init(void)
{
  PIPELINE_IMPLEMENT(File_get_size, get_size);
  PIPELINE_IMPLEMENT(File_set_size, set_size);
  PIPELINE_IMPLEMENT(File_preallocate, preallocate_file);
  PIPELINE_IMPLEMENT(File_sync, sync_file);
  PIPELINE_IMPLEMENT(File_set_atomicity, set_atomicity);
  PIPELINE_IMPLEMENT(File_get_atomicity, get_atomicity);
  PIPELINE_IMPLEMENT(File_get_amode, get_access_mode);
  PIPELINE_IMPLEMENT(File_get_group, get_group);
  PIPELINE_IMPLEMENT(File_set_info, set_info);
  PIPELINE_IMPLEMENT(File_get_info, get_info);
}
