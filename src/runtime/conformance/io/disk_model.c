#include "runtime/conformance/io/disk_model.h"

#include "runtime/conformance/datatypes/staging.h"
#include "runtime/conformance/io/access_forms.h"
#include "runtime/intercept/call.h"
#include "runtime/simgrid/sim_disks.h"

/* The access mode is checked before SMPI is called, whose MPI_MODE_EXCL crashes. */
static constexpr int REPEATED_MODES = MPI_MODE_APPEND | MPI_MODE_DELETE_ON_CLOSE | MPI_MODE_SEQUENTIAL;

static void open_smpi_file(struct file* file, int access_mode)
{
  sim_disks_create_contents();
  /* SMPI aborts on a path without a mount point, but puts a plain name on the first disk. */
  g_autofree char* path = sim_disks_resolve_path(file->shared->path, &(int64_t){});
  PMPI_File_open(file->communicator->transport, path != nullptr ? path : ".unmounted",
                 MPI_MODE_RDWR | (access_mode & REPEATED_MODES), MPI_INFO_NULL, &file->smpi_file);
}

void disk_model_cancel_open(struct file* file)
{
  PMPI_File_close(&file->smpi_file);
}

void disk_model_set_pointer(const struct file* file, bool is_shared, int64_t view_offset)
{
  (is_shared ? PMPI_File_seek_shared : PMPI_File_seek)(file->smpi_file, view_offset, MPI_SEEK_SET);
}

void disk_model_delete_file(const char* path)
{
  g_autofree char* absolute_path = sim_disks_resolve_path(path, &(int64_t){});
  sim_disks_create_contents();
  PMPI_File_delete(absolute_path, MPI_INFO_NULL);
}

struct smpi_access {
  MPI_File file;
  bool is_read;
  MPI_Offset offset;
  void* buffer;
  int count;
  MPI_Datatype type;
};

static void access_independently(struct smpi_access access, enum access_positioning positioning)
{
  MPI_Status status;
  if (positioning == POSITION_EXPLICIT && access.is_read)
    PMPI_File_read_at(access.file, access.offset, access.buffer, access.count, access.type, &status);
  else if (positioning == POSITION_EXPLICIT)
    PMPI_File_write_at(access.file, access.offset, access.buffer, access.count, access.type, &status);
  else if (access.is_read)
    (positioning == POSITION_SHARED ? PMPI_File_read_shared : PMPI_File_read)(access.file, access.buffer, access.count,
                                                                              access.type, &status);
  else
    (positioning == POSITION_SHARED ? PMPI_File_write_shared : PMPI_File_write)(access.file, access.buffer,
                                                                                access.count, access.type, &status);
}

static void access_collectively(struct smpi_access access, enum access_positioning positioning)
{
  MPI_Status status;
  if (positioning == POSITION_EXPLICIT && access.is_read)
    PMPI_File_read_at_all(access.file, access.offset, access.buffer, access.count, access.type, &status);
  else if (positioning == POSITION_EXPLICIT)
    PMPI_File_write_at_all(access.file, access.offset, access.buffer, access.count, access.type, &status);
  else if (access.is_read)
    (positioning == POSITION_SHARED ? PMPI_File_read_ordered : PMPI_File_read_all)(access.file, access.buffer,
                                                                                   access.count, access.type, &status);
  else
    (positioning == POSITION_SHARED ? PMPI_File_write_ordered : PMPI_File_write_all)(
        access.file, access.buffer, access.count, access.type, &status);
}

static bool repeat_access(const struct file* file, const struct call* call, bool has_valid_arguments)
{
  struct access_form form = access_forms[call->row->id];
  struct datatype* type = datatype_from_handle(call_get_pointer(call, P_BUFFER_TYPE));
  struct smpi_access access = {file->smpi_file, call_has_parameter(call, P_RECV_BUFFER), .type = MPI_BYTE};
  if (has_valid_arguments && type->size != 0) {
    access.offset = call_get_aint(call, P_OFFSET);
    access.count = call_get_int(call, P_COUNT);
    access.type = staging_get_transport_type(type);
  }
  bool is_collective = form.is_collective && !call_has_parameter(call, P_NEW_REQUEST);
  /* In a collective access, a rank receives its own range, and at most one more byte from each member. */
  g_autofree void* buffer =
      g_malloc((size_t)(is_collective ? access.count * type->size + file->communicator->size : 1));
  access.buffer = buffer;
  (is_collective ? access_collectively : access_independently)(access, form.positioning);
  return is_collective;
}

bool disk_model_repeat_call(struct file* file, bool has_valid_arguments)
{
  const struct call* call = call_get_current();
  if (access_forms[call->row->id].positioning != POSITION_NO_ACCESS)
    return repeat_access(file, call, has_valid_arguments);
  MPI_Offset offset = has_valid_arguments ? call_get_aint(call, P_OFFSET) : 0;
  switch (call->row->id) {
    case CALL_File_open:
      open_smpi_file(file, has_valid_arguments ? call_get_int(call, P_INT) : 0);
      return true;
    case CALL_File_close:
      PMPI_File_close(&file->smpi_file);
      return true;
    case CALL_File_set_view:
      PMPI_File_set_view(file->smpi_file, offset, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
      return true;
    case CALL_File_set_size:
      /* SMPI takes the size as an int. */
      PMPI_File_set_size(file->smpi_file, MIN(offset, G_MAXINT));
      return false;
    case CALL_File_seek_shared: /* see disk_model_set_pointer */
      return false;
    default:
      PMPI_File_sync(file->smpi_file);
      return true;
  }
}
