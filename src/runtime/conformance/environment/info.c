#include "runtime/conformance/environment/info.h"

#include "runtime/conformance/environment/errors.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/objects/object.h"

#include <string.h>

/* MPICH's limit. SMPI's MPI_MAX_INFO_VAL is shorter than many paths, and SMPI does not enforce it. */
static constexpr int MAX_VALUE_LENGTH = 1024;

struct info {
  struct mpi_object object;
  struct hints hints;
};

static struct {
  char* const* command;
  struct hints* environments; /* by world rank */
  int rank_count;
} infos;

void info_set_command(char* const* command)
{
  infos.command = command;
}

/* A program may read each value into a buffer for MPI_MAX_INFO_VAL characters. */
static void set_environment_entry(struct hints* hints, const char* key, const char* value)
{
  if (*value != '\0' && strlen(value) < MPI_MAX_INFO_VAL)
    hints_set_value(hints, key, value);
}

static struct hints* get_environment(void)
{
  const struct rank* rank = ranks_get_running();
  struct hints* hints = &infos.environments[rank->world_rank];
  if (hints->keys != nullptr)
    return hints;
  g_autofree char* arguments = g_strjoinv(" ", (char**)infos.command + 1);
  g_autofree char* size = g_strdup_printf("%d", rank->world_size);
  g_autofree char* directory = g_get_current_dir();
  char host[MPI_MAX_PROCESSOR_NAME];
  PMPI_Get_processor_name(host, &(int){});
  set_environment_entry(hints, "command", infos.command[0]);
  set_environment_entry(hints, "argv", arguments);
  set_environment_entry(hints, "maxprocs", size);
  set_environment_entry(hints, "host", host);
  set_environment_entry(hints, "wdir", directory);
  return hints;
}

struct hints* info_get_hints(MPI_Info handle)
{
  if (handle == MPI_INFO_NULL)
    return nullptr;
  struct info* info = object_from_handle(KIND_INFO, handle);
  return info != nullptr ? &info->hints : get_environment();
}

static void destroy_info(struct mpi_object* object)
{
  hints_clear(&((struct info*)object)->hints);
}

MPI_Info info_publish_copy(const struct hints* hints)
{
  static const struct object_class info_class = {KIND_INFO, destroy_info};
  struct info* info = object_new(&info_class, sizeof *info);
  hints_merge(&info->hints, hints);
  return object_publish_handle(info);
}

/* `key` is nullptr in a call that has none. */
static int validate_arguments(MPI_Info info, const char* key)
{
  if (info == MPI_INFO_NULL)
    return errors_describe_error(MPI_ERR_INFO, "info is MPI_INFO_NULL: create an info object with MPI_Info_create");
  if (key != nullptr && (*key == '\0' || strlen(key) > MPI_MAX_INFO_KEY))
    return errors_describe_error(MPI_ERR_INFO_KEY, "key has %zu characters, and must have 1 to %d", strlen(key),
                                 MPI_MAX_INFO_KEY);
  return MPI_SUCCESS;
}

static int create_info(MPI_Info* info)
{
  *info = info_publish_copy(&(struct hints){});
  return MPI_SUCCESS;
}

static int duplicate_info(MPI_Info info, MPI_Info* copy)
{
  int error_code = validate_arguments(info, nullptr);
  if (error_code == MPI_SUCCESS)
    *copy = info_publish_copy(info_get_hints(info));
  return error_code;
}

static int free_info(MPI_Info* info)
{
  object_release_handle(*info);
  *info = MPI_INFO_NULL;
  return MPI_SUCCESS;
}

static int set_value(MPI_Info info, const char* key, const char* value)
{
  int error_code = validate_arguments(info, key);
  if (error_code != MPI_SUCCESS)
    return error_code;
  if (strlen(value) > MAX_VALUE_LENGTH)
    return errors_describe_error(MPI_ERR_INFO_VALUE, "value has %zu characters, and must have at most %d",
                                 strlen(value), MAX_VALUE_LENGTH);
  hints_set_value(info_get_hints(info), key, value);
  return MPI_SUCCESS;
}

static int get_value(MPI_Info info, const char* key, int max_length, char* value, int* flag)
{
  int error_code = validate_arguments(info, key);
  if (error_code != MPI_SUCCESS)
    return error_code;
  if (max_length < 0)
    return errors_describe_error(MPI_ERR_ARG, "valuelen is %d, and must not be negative", max_length);
  const char* stored = hints_get_value(info_get_hints(info), key);
  *flag = stored != nullptr;
  if (stored != nullptr)
    g_strlcpy(value, stored, (size_t)max_length + 1);
  return MPI_SUCCESS;
}

static int get_value_length(MPI_Info info, const char* key, int* length, int* flag)
{
  int error_code = validate_arguments(info, key);
  if (error_code != MPI_SUCCESS)
    return error_code;
  const char* stored = hints_get_value(info_get_hints(info), key);
  *flag = stored != nullptr;
  if (stored != nullptr)
    *length = (int)strlen(stored);
  return MPI_SUCCESS;
}

static int delete_key(MPI_Info info, const char* key)
{
  int error_code = validate_arguments(info, key);
  if (error_code == MPI_SUCCESS && !hints_remove_key(info_get_hints(info), key))
    return errors_describe_error(MPI_ERR_INFO_NOKEY, "the info object has no key '%s'", key);
  return error_code;
}

static int get_key_count(MPI_Info info, int* key_count)
{
  int error_code = validate_arguments(info, nullptr);
  if (error_code == MPI_SUCCESS)
    *key_count = hints_get_count(info_get_hints(info));
  return error_code;
}

static int get_key(MPI_Info info, int index, char* key)
{
  int error_code = validate_arguments(info, nullptr);
  if (error_code != MPI_SUCCESS)
    return error_code;
  const struct hints* hints = info_get_hints(info);
  if (index < 0 || index >= hints_get_count(hints))
    return errors_describe_error(MPI_ERR_ARG, "n is %d, but the info object has %d keys", index,
                                 hints_get_count(hints));
  g_strlcpy(key, hints->keys->pdata[index], MPI_MAX_INFO_KEY + 1);
  return MPI_SUCCESS;
}

void info_init(int rank_count)
{
  infos.environments = g_new0(struct hints, rank_count);
  infos.rank_count = rank_count;
  PIPELINE_IMPLEMENT(Info_create, create_info);
  PIPELINE_IMPLEMENT(Info_dup, duplicate_info);
  PIPELINE_IMPLEMENT(Info_free, free_info);
  PIPELINE_IMPLEMENT(Info_set, set_value);
  PIPELINE_IMPLEMENT(Info_get, get_value);
  PIPELINE_IMPLEMENT(Info_get_valuelen, get_value_length);
  PIPELINE_IMPLEMENT(Info_delete, delete_key);
  PIPELINE_IMPLEMENT(Info_get_nkeys, get_key_count);
  PIPELINE_IMPLEMENT(Info_get_nthkey, get_key);
}

void info_destroy(void)
{
  for (int world_rank = 0; world_rank < infos.rank_count; world_rank++)
    hints_clear(&infos.environments[world_rank]);
  g_clear_pointer(&infos.environments, g_free);
  infos.rank_count = 0;
}
