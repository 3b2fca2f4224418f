#include "runtime/conformance/io/posix_transfer.h"

#include "runtime/conformance/datatypes/external32.h"
#include "runtime/conformance/datatypes/packing.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static constexpr int64_t STAGING_BYTES = 1 << 20;

/* Copying a gap of this size costs about as much as a system call. */
static constexpr int64_t MAX_BATCH_GAP = 4096;
static constexpr int64_t MAX_BATCH_SPAN = 1 << 17;
static constexpr int MAX_BATCH_RUNS = 1024;

struct file_run {
  int64_t displacement;
  int64_t length;
};

/* Runs to read, in increasing order. */
struct read_batch {
  int run_count;
  struct file_run runs[MAX_BATCH_RUNS];
  char span[MAX_BATCH_SPAN];
};

struct transfer_state {
  int descriptor;
  enum access_direction direction;
  const struct file_view* view;
  char* cursor; /* the memory of the next run */
  int error_number;
  struct read_batch* batch; /* nullptr if each run is transferred alone */
};

/* Returns the number of bytes transferred, which is below the run's length at the end of the file and on an error. */
static int64_t transfer_bytes(struct transfer_state* state, char* data, struct file_run run)
{
  int64_t total = 0;
  while (total < run.length) {
    size_t length = (size_t)(run.length - total);
    ssize_t count = state->direction == ACCESS_READ
                        ? pread(state->descriptor, data + total, length, run.displacement + total)
                        : pwrite(state->descriptor, data + total, length, run.displacement + total);
    if (count > 0) {
      total += count;
    } else if (count == 0 || errno != EINTR) {
      int end_error = state->direction == ACCESS_READ ? 0 : ENOSPC;
      state->error_number = count == 0 ? end_error : errno;
      break;
    }
  }
  return total;
}

/* This and the next two functions return whether all bytes were transferred. */
static bool transfer_run(struct transfer_state* state, struct file_run run)
{
  int64_t byte_count = transfer_bytes(state, state->cursor, run);
  state->cursor += byte_count;
  return byte_count == run.length;
}

static bool flush_batch(struct transfer_state* state)
{
  struct read_batch* batch = state->batch;
  int run_count = batch->run_count;
  batch->run_count = 0;
  if (run_count <= 1)
    return run_count == 0 || transfer_run(state, batch->runs[0]);
  int64_t start = batch->runs[0].displacement;
  struct file_run last = batch->runs[run_count - 1];
  int64_t end =
      start + transfer_bytes(state, batch->span, (struct file_run){start, last.displacement + last.length - start});
  for (const struct file_run* run = batch->runs; run < batch->runs + run_count && run->displacement < end; run++)
    state->cursor = mempcpy(state->cursor, batch->span + (run->displacement - start),
                            (size_t)MIN(run->length, end - run->displacement));
  return end == last.displacement + last.length;
}

static bool can_extend_batch(const struct read_batch* batch, struct file_run run)
{
  if (batch->run_count == 0)
    return true;
  struct file_run last = batch->runs[batch->run_count - 1];
  int64_t gap = run.displacement - (last.displacement + last.length);
  return batch->run_count < MAX_BATCH_RUNS && gap >= 0 && gap <= MAX_BATCH_GAP &&
         run.displacement + run.length - batch->runs[0].displacement <= MAX_BATCH_SPAN;
}

static bool visit_run(void* context, int64_t displacement, int64_t length)
{
  struct transfer_state* state = context;
  struct file_run run = {state->view->displacement + displacement, length};
  if (state->batch == nullptr)
    return transfer_run(state, run);
  if (!can_extend_batch(state->batch, run) && !flush_batch(state))
    return false;
  state->batch->runs[state->batch->run_count++] = run;
  return true;
}

/* Transfers consecutive bytes of memory and of the view. Returns their number. */
static int64_t transfer_packed(struct transfer_state* state, char* data, int64_t view_offset, int64_t byte_count)
{
  state->cursor = data;
  packing_visit_runs(state->view->stored_type, view_offset, byte_count, visit_run, state);
  if (state->batch != nullptr)
    flush_batch(state);
  return state->cursor - data;
}

static int64_t transfer_staged(struct transfer_state* state, const struct data_access* access)
{
  g_autofree char* packed = g_malloc((size_t)MIN(access->byte_count, STAGING_BYTES));
  int64_t total = 0;
  for (bool is_complete = true; is_complete && total < access->byte_count;) {
    int64_t requested = MIN(access->byte_count - total, STAGING_BYTES);
    if (access->direction == ACCESS_WRITE)
      packing_pack_bytes(access->buffer, total, requested, packed);
    int64_t transferred = transfer_packed(state, packed, access->view_offset + total, requested);
    if (access->direction == ACCESS_READ)
      packing_unpack_bytes(access->buffer, total, transferred, packed);
    total += transferred;
    is_complete = transferred == requested;
  }
  return total;
}

/* The conversion takes whole elements of the buffer's type. */
static int64_t transfer_converted(struct transfer_state* state, const struct data_access* access)
{
  struct datatype* type = access->buffer.type;
  int64_t stored_size = external32_get_size(type);
  int64_t chunk_count = CLAMP(STAGING_BYTES / stored_size, 1, access->buffer.count);
  g_autofree char* packed = g_try_malloc((size_t)(chunk_count * stored_size));
  if (packed == nullptr) {
    state->error_number = ENOMEM;
    return 0;
  }
  int64_t total = 0;
  for (int64_t index = 0; index < access->buffer.count; index += chunk_count) {
    struct typed_buffer chunk = {typed_buffer_get_address(access->buffer, index * type->extent),
                                 MIN(chunk_count, access->buffer.count - index), type};
    if (access->direction == ACCESS_WRITE)
      external32_pack_buffer(chunk, packed);
    int64_t transferred =
        transfer_packed(state, packed, access->view_offset + index * stored_size, chunk.count * stored_size);
    total += access->direction == ACCESS_READ ? external32_unpack_buffer(chunk, packed, transferred)
                                              : transferred / stored_size * type->size;
    if (transferred < chunk.count * stored_size)
      break;
  }
  return total;
}

int64_t posix_transfer_move_data(int descriptor, const struct file_view* view, const struct data_access* access,
                                 int* error_number)
{
  struct transfer_state state = {descriptor, access->direction, view};
  if (access->direction == ACCESS_READ && !view->stored_type->is_dense) {
    state.batch = g_new(struct read_batch, 1);
    state.batch->run_count = 0;
  }
  int64_t byte_count = 0;
  if (view->representation == REPRESENTATION_EXTERNAL32)
    byte_count = transfer_converted(&state, access);
  else if (datatype_is_one_run(access->buffer.type, access->byte_count))
    byte_count =
        transfer_packed(&state, typed_buffer_get_address(access->buffer, access->buffer.type->true_lower_bound),
                        access->view_offset, access->byte_count);
  else
    byte_count = transfer_staged(&state, access);
  g_free(state.batch);
  *error_number = state.error_number;
  return byte_count;
}
