#include "runtime/conformance/environment/environment.h"

#include "runtime/conformance/environment/attribute_calls.h"
#include "runtime/conformance/environment/error_codes.h"
#include "runtime/conformance/environment/error_handlers.h"
#include "runtime/conformance/environment/errors.h"
#include "runtime/conformance/environment/info.h"
#include "runtime/conformance/environment/names.h"
#include "runtime/conformance/environment/property_storage.h"
#include "runtime/conformance/environment/unsupported_calls.h"
#include "runtime/intercept/call_errors.h"
#include "runtime/intercept/check_stage.h"
#include "runtime/intercept/pipeline.h"

#include <stdlib.h>

struct rank_environment {
  bool has_called_init;
  int thread_level;
};

static struct {
  struct rank_environment* by_rank;
  GSList* finalize_callbacks;
} environment;

static struct rank_environment* get_rank_environment(const struct rank* rank)
{
  return &environment.by_rank[rank->world_rank];
}

int environment_get_thread_level(const struct rank* rank)
{
  return get_rank_environment(rank)->thread_level;
}

int environment_init_rank(int required_level, int* provided_level)
{
  const struct rank* rank = ranks_get_current();
  if (rank != nullptr && get_rank_environment(rank)->has_called_init)
    return errors_describe_error(MPI_ERR_OTHER, "the rank has initialized MPI already: test MPI_Initialized first");
  int error_code = PMPI_Init(nullptr, nullptr);
  if (error_code != MPI_SUCCESS)
    return error_code;
  if (rank == nullptr)
    check_stage_register_rank();
  int level = CLAMP(required_level, MPI_THREAD_SINGLE, MPI_THREAD_FUNNELED);
  if (ranks_get_current() != nullptr)
    *get_rank_environment(ranks_get_current()) = (struct rank_environment){true, level};
  if (provided_level != nullptr)
    *provided_level = level;
  return MPI_SUCCESS;
}

static int init_single_threaded([[maybe_unused]] int* argc, [[maybe_unused]] char*** argv)
{
  return environment_init_rank(MPI_THREAD_SINGLE, nullptr);
}

static int init_with_threads([[maybe_unused]] int* argc, [[maybe_unused]] char*** argv, int required_level,
                             int* provided_level)
{
  return environment_init_rank(required_level, provided_level);
}

void environment_add_finalize_callback(void (*callback)(void))
{
  environment.finalize_callbacks = g_slist_prepend(environment.finalize_callbacks, (void*)(uintptr_t)callback);
}

static int finalize_rank(void)
{
  if (call_get_current()->context.activation.outer != nullptr &&
      ((const struct call*)call_get_current()->context.activation.outer)->row->id == CALL_Finalize)
    return errors_describe_error(MPI_ERR_OTHER, "a callback of MPI_Finalize calls MPI_Finalize again");
  int error_code = attribute_calls_delete_at_finalize();
  if (error_code != MPI_SUCCESS)
    return error_code;
  for (const GSList* link = environment.finalize_callbacks; link != nullptr; link = link->next)
    ((void (*)(void))(uintptr_t)link->data)();
  return PMPI_Finalize();
}

/* The report is written, and no rank can make another call. So all ranks end, whatever the communicator. */
static int abort_run([[maybe_unused]] MPI_Comm comm, int error_code)
{
  const struct rank* rank = &ranks.all[actors_get_current_rank()];
  actors_kill_ranks(0, rank->first_world_rank);
  actors_kill_ranks(rank->first_world_rank + rank->world_size, ranks.count);
  if (rank->initialized && !rank->finalized)
    PMPI_Abort(MPI_COMM_WORLD, error_code);
  actors_kill_ranks(rank->first_world_rank, rank->first_world_rank + rank->world_size);
  return MPI_SUCCESS;
}

static int query_initialized(int* flag)
{
  *flag = ranks_get_running()->initialized;
  return MPI_SUCCESS;
}

static int query_finalized(int* flag)
{
  *flag = ranks_get_running()->finalized;
  return MPI_SUCCESS;
}

static int query_thread_level(int* provided_level)
{
  *provided_level = environment_get_thread_level(ranks_get_running());
  return MPI_SUCCESS;
}

/* The calls of other threads do not pass the pipeline; see unchecked_calls.h. */
static int query_main_thread(int* flag)
{
  *flag = true;
  return MPI_SUCCESS;
}

static int ignore_call(void)
{
  return MPI_SUCCESS;
}

static int allocate_memory(MPI_Aint size, [[maybe_unused]] MPI_Info info, void* base_pointer)
{
  if (size < 0)
    return errors_describe_error(MPI_ERR_ARG, "size is %td, and must not be negative", size);
  void* block = malloc(MAX((size_t)size, 1));
  if (block == nullptr)
    return errors_describe_error(MPI_ERR_NO_MEM, "%td bytes cannot be allocated", size);
  *(void**)base_pointer = block;
  return MPI_SUCCESS;
}

void environment_init(int rank_count)
{
  environment.by_rank = g_new0(struct rank_environment, rank_count);
  call_errors_init(rank_count);
  attributes_init(rank_count);
  property_storage_init(rank_count);
  error_codes_init(rank_count);
  error_handlers_init(rank_count);
  attribute_calls_init();
  names_init();
  info_init(rank_count);
  PIPELINE_IMPLEMENT(Init, init_single_threaded);
  PIPELINE_IMPLEMENT(Init_thread, init_with_threads);
  PIPELINE_IMPLEMENT(Finalize, finalize_rank);
  PIPELINE_IMPLEMENT(Abort, abort_run);
  PIPELINE_IMPLEMENT(Initialized, query_initialized);
  PIPELINE_IMPLEMENT(Finalized, query_finalized);
  PIPELINE_IMPLEMENT(Query_thread, query_thread_level);
  PIPELINE_IMPLEMENT(Is_thread_main, query_main_thread);
  PIPELINE_IMPLEMENT(Alloc_mem, allocate_memory);
  pipeline_set_implementation(CALL_Free_mem, (function)ignore_call); /* the quarantine frees the block */
  pipeline_set_implementation(CALL_Pcontrol, (function)ignore_call);
  unsupported_calls_init();
}

void environment_destroy(void)
{
  info_destroy();
  error_handlers_destroy();
  error_codes_destroy();
  property_storage_destroy();
  attributes_destroy();
  call_errors_destroy();
  g_slist_free(environment.finalize_callbacks);
  g_free(environment.by_rank);
  environment = (typeof(environment)){};
}
