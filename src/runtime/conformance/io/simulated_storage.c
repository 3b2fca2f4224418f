/* SimGrid keeps a size for each descriptor, changes it on a seek, and ignores views. So the sizes are kept here. */
#include "runtime/conformance/io/storage.h"
#include "runtime/simgrid/log.h"
#include "runtime/simgrid/sim_disks.h"

static struct {
  GHashTable* sizes; /* int64_t, by absolute path */
  bool has_printed_notice;
} simulated;

void simulated_storage_init(void)
{
  simulated.sizes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  simulated.has_printed_notice = false;
}

void simulated_storage_destroy(void)
{
  g_clear_pointer(&simulated.sizes, g_hash_table_destroy);
}

/* As in SimGrid, every path on a disk exists. */
static int64_t* find_size(const char* path, GError** error)
{
  int64_t initial_size = 0;
  char* absolute_path = sim_disks_resolve_path(path, &initial_size);
  if (absolute_path == nullptr) {
    g_set_error(error, FILE_ERROR, MPI_ERR_NO_SUCH_FILE, "no disk of the simulated host has a mount point for '%s'",
                path);
    return nullptr;
  }
  g_autofree char* key = g_canonicalize_filename(absolute_path, "/");
  g_free(absolute_path);
  int64_t* size = g_hash_table_lookup(simulated.sizes, key);
  if (size == nullptr) {
    size = g_memdup2(&initial_size, sizeof initial_size);
    g_hash_table_insert(simulated.sizes, g_steal_pointer(&key), size);
  }
  return size;
}

static void open_file(struct shared_file* shared, GError** error)
{
  shared->simulated_size = find_size(shared->path, error);
  if (shared->simulated_size != nullptr && *shared->simulated_size != 0 && (shared->access_mode & MPI_MODE_EXCL) != 0)
    g_set_error(error, FILE_ERROR, MPI_ERR_FILE_EXISTS, "cannot open '%s': File exists", shared->path);
}

static void close_file(struct shared_file* shared, [[maybe_unused]] GError** error)
{
  if ((shared->access_mode & MPI_MODE_DELETE_ON_CLOSE) != 0)
    *shared->simulated_size = 0;
}

static void remove_file(const char* path, GError** error)
{
  int64_t* size = find_size(path, error);
  if (size != nullptr)
    *size = 0;
}

static int64_t get_size(const struct shared_file* shared, [[maybe_unused]] GError** error)
{
  return *shared->simulated_size;
}

static void set_size(struct shared_file* shared, int64_t size, [[maybe_unused]] GError** error)
{
  *shared->simulated_size = size;
}

static void extend_file(struct shared_file* shared, int64_t size, [[maybe_unused]] GError** error)
{
  *shared->simulated_size = MAX(*shared->simulated_size, size);
}

static void flush_file([[maybe_unused]] struct shared_file* shared, [[maybe_unused]] GError** error) {}

static int64_t transfer_data(const struct file* file, const struct data_access* access, GError** error)
{
  if (access->direction == ACCESS_WRITE) {
    extend_file(file->shared, file_view_get_displacement(&file->view, access->view_offset + access->byte_count - 1) + 1,
                error);
    return typed_buffer_get_size(access->buffer);
  }
  if (!simulated.has_printed_notice)
    log_print_message("MPI-IO reads return no data, since SimGrid's disks hold none. "
                      "For real files, add --cfg=smpi/leaks/io:real.");
  simulated.has_printed_notice = true;
  int64_t end = file_view_find_end(&file->view, *file->shared->simulated_size, 1);
  int64_t byte_count = CLAMP(end - access->view_offset, 0, access->byte_count);
  int64_t stored_size = file_view_get_stored_size(&file->view, access->buffer.type);
  return stored_size == access->buffer.type->size ? byte_count : byte_count / stored_size * access->buffer.type->size;
}

const struct storage simulated_storage = {open_file, close_file,  remove_file, get_size,
                                          set_size,  extend_file, flush_file,  transfer_data};
