#include "runtime/conformance/point_to_point/buffered_sends.h"

#include "runtime/conformance/environment/errors.h"
#include "runtime/intercept/pipeline.h"

#include <inttypes.h>
#include <limits.h>

struct attached_buffer {
  void* start;
  int byte_count;
  bool is_attached;
  bool has_placeholder;
};

static struct {
  struct attached_buffer* buffers; /* by world rank */
  char placeholder;                /* only its address is used */
} buffered_sends;

static struct attached_buffer* get_attached_buffer(void)
{
  return &buffered_sends.buffers[ranks_get_running()->world_rank];
}

int buffered_sends_prepare_send(struct typed_buffer message, int destination)
{
  struct attached_buffer* buffer = get_attached_buffer();
  if (!buffer->has_placeholder)
    PMPI_Buffer_attach(&buffered_sends.placeholder, INT_MAX);
  buffer->has_placeholder = true;
  int64_t required_bytes = typed_buffer_get_size(message) + MPI_BSEND_OVERHEAD;
  if (this_run.options.buffers || destination == MPI_PROC_NULL ||
      (buffer->is_attached && required_bytes <= buffer->byte_count))
    return MPI_SUCCESS;
  return errors_describe_error(MPI_ERR_BUFFER, "the message needs %" PRId64 " bytes, and %d are attached",
                               required_bytes, buffer->byte_count);
}

static int attach_buffer(void* start, int byte_count)
{
  struct attached_buffer* buffer = get_attached_buffer();
  if (byte_count < 0)
    return errors_describe_error(MPI_ERR_ARG, "size is %d", byte_count);
  if (start == nullptr && byte_count != 0)
    return errors_describe_error(MPI_ERR_BUFFER, "buffer is NULL, and size is %d", byte_count);
  if (buffer->is_attached)
    return errors_describe_error(MPI_ERR_BUFFER, "a buffer is attached already");
  *buffer = (struct attached_buffer){start, byte_count, start != nullptr, buffer->has_placeholder};
  return MPI_SUCCESS;
}

static int detach_buffer(void* start, int* byte_count)
{
  struct attached_buffer* buffer = get_attached_buffer();
  if (start == nullptr)
    return errors_describe_error(MPI_ERR_ARG, "buffer_addr is a null pointer");
  memcpy(start, (const void*)&buffer->start, sizeof buffer->start);
  *byte_count = buffer->byte_count;
  *buffer = (struct attached_buffer){.has_placeholder = buffer->has_placeholder};
  return MPI_SUCCESS;
}

void buffered_sends_init(int rank_count)
{
  buffered_sends.buffers = g_new0(struct attached_buffer, rank_count);
  PIPELINE_IMPLEMENT(Buffer_attach, attach_buffer);
  PIPELINE_IMPLEMENT(Buffer_detach, detach_buffer);
}

void buffered_sends_destroy(void)
{
  g_clear_pointer(&buffered_sends.buffers, g_free);
}
