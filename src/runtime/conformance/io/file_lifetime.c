#include "runtime/conformance/io/file_lifetime.h"

#include "runtime/conformance/communicators/construction.h"
#include "runtime/conformance/environment/errors.h"
#include "runtime/conformance/environment/properties.h"
#include "runtime/conformance/io/disk_model.h"
#include "runtime/conformance/io/file_collectives.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/simgrid/sim_disks.h"

#include <string.h>

/* The record of an open at which some members have not arrived. */
struct pending_open {
  struct shared_file* shared;
  int missing_count;
};

static struct {
  const struct storage* storage; /* nullptr until the first call needs it */
  GHashTable* pending_opens;     /* by the context of the file's communicator */
} lifetime;

static const struct storage* get_storage(void)
{
  if (lifetime.storage == nullptr) {
    enum io_mode mode = this_run.options.io;
    bool is_simulated = mode == IO_MODE_SIMULATED || (mode == IO_MODE_UNSET && sim_disks_has_user_disks());
    lifetime.storage = is_simulated ? &simulated_storage : &posix_storage;
  }
  return lifetime.storage;
}

/* With these prefixes, a program selects one of ROMIO's drivers. Any other colon is a part of the name. */
static const char* skip_file_system_prefix(const char* filename)
{
  static const char* const prefixes[] = {
      "ufs:", "nfs:", "lustre:", "gpfs:", "panfs:", "pvfs:", "pvfs2:", "xfs:", "daos:", "ime:", "quobyte:"};
  for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
    if (g_ascii_strncasecmp(filename, prefixes[i], strlen(prefixes[i])) == 0)
      return filename + strlen(prefixes[i]);
  }
  return filename;
}

static bool check_filename(const char* filename, GError** error)
{
  bool is_valid = *skip_file_system_prefix(filename) != '\0';
  if (!is_valid)
    g_set_error(error, FILE_ERROR, MPI_ERR_BAD_FILE, "filename is empty");
  return is_valid;
}

/* Returns nullptr if `access_mode` is valid. */
static const char* find_access_mode_fault(int access_mode)
{
  constexpr int DIRECTIONS = MPI_MODE_RDONLY | MPI_MODE_WRONLY | MPI_MODE_RDWR;
  constexpr int CREATION = MPI_MODE_CREATE | MPI_MODE_EXCL;
  constexpr int OTHERS = MPI_MODE_DELETE_ON_CLOSE | MPI_MODE_UNIQUE_OPEN | MPI_MODE_APPEND | MPI_MODE_SEQUENTIAL;
  int direction = access_mode & DIRECTIONS;
  if ((access_mode & ~(DIRECTIONS | CREATION | OTHERS)) != 0)
    return "has a bit that is no access mode";
  if (direction != MPI_MODE_RDONLY && direction != MPI_MODE_WRONLY && direction != MPI_MODE_RDWR)
    return "needs exactly one of MPI_MODE_RDONLY, MPI_MODE_WRONLY and MPI_MODE_RDWR";
  if (direction == MPI_MODE_RDONLY && (access_mode & CREATION) != 0)
    return "combines MPI_MODE_RDONLY with MPI_MODE_CREATE or MPI_MODE_EXCL";
  if (direction == MPI_MODE_RDWR && (access_mode & MPI_MODE_SEQUENTIAL) != 0)
    return "combines MPI_MODE_RDWR with MPI_MODE_SEQUENTIAL";
  return nullptr;
}

static void check_open_arguments(const char* filename, int access_mode, GError** error)
{
  const char* fault = find_access_mode_fault(access_mode);
  if (check_filename(filename, error) && fault != nullptr)
    g_set_error(error, FILE_ERROR, MPI_ERR_AMODE, "amode %d %s", access_mode, fault);
}

static void clear_shared_file(void* data)
{
  struct shared_file* shared = data;
  g_free(shared->path);
  g_ptr_array_unref(shared->other_paths);
  g_free(shared->ordered_positions);
  g_clear_error(&shared->pending_round.error);
  g_clear_error(&shared->completed_round.error);
}

static void free_pending_open(void* data)
{
  g_rc_box_release_full(((struct pending_open*)data)->shared, clear_shared_file);
  g_free(data);
}

/* Returns a reference to the record that the members of `communicator` share. */
static struct shared_file* join_shared_file(const struct communicator* communicator, const char* path, int access_mode)
{
  void* key = GINT_TO_POINTER(communicator->context);
  struct pending_open* pending = g_hash_table_lookup(lifetime.pending_opens, key);
  if (pending == nullptr) {
    pending = g_new(struct pending_open, 1);
    *pending = (struct pending_open){g_rc_box_new(struct shared_file), communicator->size};
    *pending->shared =
        (struct shared_file){get_storage(), g_strdup(path), g_ptr_array_new_with_free_func(g_free), access_mode};
    g_hash_table_insert(lifetime.pending_opens, key, pending);
  }
  struct shared_file* shared = g_rc_box_acquire(pending->shared);
  if (strcmp(path, shared->path) != 0) {
    g_ptr_array_add(shared->other_paths, communicator->rank == 0 ? shared->path : g_strdup(path));
    if (communicator->rank == 0)
      shared->path = g_strdup(path);
  }
  if (--pending->missing_count == 0)
    g_hash_table_remove(lifetime.pending_opens, key);
  return shared;
}

static void destroy_file(struct mpi_object* object)
{
  struct file* file = (struct file*)object;
  file_view_destroy(&file->view);
  g_rc_box_release_full(file->shared, clear_shared_file);
  object_unref(file->communicator);
}

static struct file* create_file(struct communicator* parent, const char* path, int access_mode)
{
  static const struct object_class file_class = {KIND_FILE, destroy_file};
  struct file* file = object_new(&file_class, sizeof *file);
  struct datatype* byte_type = datatype_from_handle(MPI_BYTE);
  file->view = file_view_create(0, byte_type, byte_type, REPRESENTATION_NATIVE);
  file->communicator = construction_create_private(parent);
  file->shared = join_shared_file(file->communicator, path, access_mode);
  properties_inherit_errhandler(file, nullptr);
  return file;
}

/* The result is the initial position. */
static int64_t open_shared_file(struct file* file, [[maybe_unused]] int64_t value, GError** error)
{
  struct shared_file* shared = file->shared;
  shared->storage->open(shared, error);
  if (*error == nullptr && (shared->access_mode & MPI_MODE_APPEND) != 0)
    shared->position = shared->storage->get_size(shared, error);
  return shared->position;
}

static int open_file(MPI_Comm comm, const char* filename, int access_mode, MPI_Info info, MPI_File* handle)
{
  *handle = MPI_FILE_NULL;
  struct communicator* parent = communicator_from_handle(comm);
  if (parent->is_inter)
    return errors_describe_error(MPI_ERR_COMM, "comm is an intercommunicator");
  GError* error = nullptr;
  check_open_arguments(filename, access_mode, &error);
  g_autofree char* name = g_strdup(filename);
  struct file* file = create_file(parent, skip_file_system_prefix(name), access_mode);
  file->position =
      file_collectives_run_step(file, (struct collective_step){open_shared_file, "amode", access_mode}, &error);
  if (error != nullptr) {
    if (disk_model_is_used(file))
      disk_model_cancel_open(file);
    object_unref(file);
    return file_return_error(error);
  }
  properties_merge_hints(file, info);
  if (strlen(name) < MPI_MAX_INFO_VAL)
    properties_set_hint(file, "filename", name);
  *handle = object_publish_handle(file);
  return MPI_SUCCESS;
}

static int64_t close_shared_file(struct file* file, [[maybe_unused]] int64_t value, GError** error)
{
  file->shared->storage->close(file->shared, error);
  return 0;
}

/* The file is closed also if the call fails. */
static int close_file(MPI_File* handle)
{
  struct file* file = file_from_handle(*handle);
  GError* error = nullptr;
  file_collectives_run_step(file, (struct collective_step){close_shared_file}, &error);
  if (error != nullptr)
    errors_set_owner(file);
  *handle = MPI_FILE_NULL;
  object_release_handle(file);
  return file_return_error(error);
}

static int delete_file(const char* filename, [[maybe_unused]] MPI_Info info)
{
  GError* error = nullptr;
  if (check_filename(filename, &error))
    get_storage()->remove(skip_file_system_prefix(filename), &error);
  if (error == nullptr && get_storage() == &simulated_storage)
    disk_model_delete_file(skip_file_system_prefix(filename));
  return file_return_error(error);
}

void file_lifetime_init(void)
{
  lifetime.storage = nullptr;
  lifetime.pending_opens = g_hash_table_new_full(nullptr, nullptr, nullptr, free_pending_open);
  PIPELINE_IMPLEMENT(File_open, open_file);
  PIPELINE_IMPLEMENT(File_close, close_file);
  PIPELINE_IMPLEMENT(File_delete, delete_file);
}

void file_lifetime_destroy(void)
{
  g_clear_pointer(&lifetime.pending_opens, g_hash_table_destroy);
}
