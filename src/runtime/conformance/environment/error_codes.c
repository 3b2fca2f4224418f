#include "runtime/conformance/environment/error_codes.h"

#include "runtime/conformance/environment/errors.h"
#include "runtime/intercept/pipeline.h"

#include <string.h>

static const char* const predefined_names[] = {FOREACH_ERROR(GENERATE_STRING) "MPI_ERR_LASTCODE"};

struct added_code {
  int error_class;
  char* string; /* or nullptr */
};

struct rank_codes {
  GArray* added_codes; /* struct added_code; nullptr if there is none */
  int last_used_class; /* 0 until it is read or a class is added */
};

static struct {
  struct rank_codes* by_rank;
  int rank_count;
} error_codes;

static struct rank_codes* get_rank_codes(void)
{
  return &error_codes.by_rank[ranks_get_running()->world_rank];
}

static struct added_code* find_added_code(int error_code)
{
  const GArray* codes = ranks_get_current() == nullptr ? nullptr : get_rank_codes()->added_codes;
  if (codes == nullptr || error_code <= MPI_ERR_LASTCODE || (guint)(error_code - MPI_ERR_LASTCODE) > codes->len)
    return nullptr;
  return &g_array_index(codes, struct added_code, error_code - MPI_ERR_LASTCODE - 1);
}

bool error_codes_is_valid(int error_code)
{
  return (error_code >= MPI_SUCCESS && error_code <= MPI_ERR_LASTCODE) || find_added_code(error_code) != nullptr;
}

const char* error_codes_get_string(int error_code)
{
  const struct added_code* added = find_added_code(error_code);
  if (added != nullptr)
    return added->string != nullptr ? added->string : "";
  return error_codes_is_valid(error_code)
             ? predefined_names[MIN((size_t)error_code, G_N_ELEMENTS(predefined_names) - 1)]
             : nullptr;
}

int* error_codes_get_last_used(void)
{
  int* last_used_class = &get_rank_codes()->last_used_class;
  *last_used_class = MAX(*last_used_class, MPI_ERR_LASTCODE);
  return last_used_class;
}

static int reject_code(int error_code)
{
  return errors_describe_error(MPI_ERR_ARG, "errorcode is %d, which is no error code", error_code);
}

int error_codes_query_class(int error_code, int* error_class)
{
  if (!error_codes_is_valid(error_code))
    return reject_code(error_code);
  *error_class = error_code > MPI_ERR_LASTCODE ? find_added_code(error_code)->error_class : error_code;
  return MPI_SUCCESS;
}

int error_codes_query_string(int error_code, char* string, int* length)
{
  if (!error_codes_is_valid(error_code))
    return reject_code(error_code);
  g_strlcpy(string, error_codes_get_string(error_code), MPI_MAX_ERROR_STRING);
  *length = (int)strlen(string);
  return MPI_SUCCESS;
}

static void clear_added_code(void* code)
{
  g_free(((struct added_code*)code)->string);
}

/* Returns the new code. With `error_class` MPI_UNDEFINED it is a class. */
static int append_code(int error_class)
{
  struct rank_codes* codes = get_rank_codes();
  if (codes->added_codes == nullptr) {
    codes->added_codes = g_array_new(FALSE, FALSE, sizeof(struct added_code));
    g_array_set_clear_func(codes->added_codes, clear_added_code);
  }
  int error_code = MPI_ERR_LASTCODE + 1 + (int)codes->added_codes->len;
  struct added_code code = {error_class == MPI_UNDEFINED ? error_code : error_class};
  g_array_append_val(codes->added_codes, code);
  return error_code;
}

static int add_class(int* error_class)
{
  *error_class = get_rank_codes()->last_used_class = append_code(MPI_UNDEFINED);
  return MPI_SUCCESS;
}

static int add_code(int error_class, int* error_code)
{
  const struct added_code* added = find_added_code(error_class);
  if (!error_codes_is_valid(error_class) || (added != nullptr && added->error_class != error_class))
    return errors_describe_error(MPI_ERR_ARG, "errorclass is %d, which is no error class", error_class);
  *error_code = append_code(error_class);
  return MPI_SUCCESS;
}

static int add_string(int error_code, const char* string)
{
  struct added_code* added = find_added_code(error_code);
  if (added == nullptr)
    return errors_describe_error(
        MPI_ERR_ARG, "errorcode is %d: pass a result of MPI_Add_error_class or MPI_Add_error_code", error_code);
  g_free(added->string);
  added->string = g_strdup(string);
  return MPI_SUCCESS;
}

void error_codes_init(int rank_count)
{
  error_codes.by_rank = g_new0(struct rank_codes, rank_count);
  error_codes.rank_count = rank_count;
  PIPELINE_IMPLEMENT(Error_class, error_codes_query_class);
  PIPELINE_IMPLEMENT(Error_string, error_codes_query_string);
  PIPELINE_IMPLEMENT(Add_error_class, add_class);
  PIPELINE_IMPLEMENT(Add_error_code, add_code);
  pipeline_set_implementation(CALL_Add_error_string, (function)add_string);
}

void error_codes_destroy(void)
{
  for (int world_rank = 0; world_rank < error_codes.rank_count; world_rank++)
    g_clear_pointer(&error_codes.by_rank[world_rank].added_codes, g_array_unref);
  g_free(error_codes.by_rank);
  error_codes = (typeof(error_codes)){};
}
