#include "cli/explore/input_relay.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <signal.h>
#include <unistd.h>

struct input_feed {
  struct input_relay* relay;
  int descriptor; /* the write end of the pipe; -1 once it is closed */
  gsize written_size;
  guint write_source; /* the GLib source that waits for `descriptor` to be writable, or 0 */
};

static void schedule_transfer(struct input_feed* feed);

static gboolean read_input(int descriptor, [[maybe_unused]] GIOCondition condition, gpointer context)
{
  struct input_relay* relay = context;
  char chunk[1 << 16];
  ssize_t length = read(descriptor, chunk, sizeof chunk);
  if (length < 0 && (errno == EINTR || errno == EAGAIN))
    return G_SOURCE_CONTINUE;
  relay->is_at_eof = length <= 0;
  g_string_append_len(relay->buffer, chunk, MAX(length, 0));
  relay->read_source = 0;
  for (const GList* feed = relay->feeds; feed != nullptr; feed = feed->next)
    schedule_transfer(feed->data);
  return G_SOURCE_REMOVE;
}

static void close_feed(struct input_feed* feed)
{
  g_clear_handle_id(&feed->write_source, g_source_remove);
  if (feed->descriptor >= 0)
    close(feed->descriptor);
  feed->descriptor = -1;
}

static gboolean write_to_feed(int descriptor, [[maybe_unused]] GIOCondition condition, gpointer context)
{
  struct input_feed* feed = context;
  const GString* buffer = feed->relay->buffer;
  feed->write_source = 0;
  /* SIGPIPE is ignored only for this write, because later runs would inherit the disposition. */
  sighandler_t saved_handler = signal(SIGPIPE, SIG_IGN);
  ssize_t length = write(descriptor, buffer->str + feed->written_size, buffer->len - feed->written_size);
  bool has_failed = length < 0 && errno != EINTR && errno != EAGAIN;
  signal(SIGPIPE, saved_handler);
  feed->written_size += (gsize)MAX(length, 0);
  if (has_failed)
    close_feed(feed);
  schedule_transfer(feed);
  return G_SOURCE_REMOVE;
}

/* Schedules the next write to `feed` or the next read of the input, or closes `feed` at the end of the input. */
static void schedule_transfer(struct input_feed* feed)
{
  struct input_relay* relay = feed->relay;
  if (feed->descriptor < 0 || feed->write_source != 0)
    return;
  if (feed->written_size < relay->buffer->len)
    feed->write_source = g_unix_fd_add(feed->descriptor, G_IO_OUT, write_to_feed, feed);
  else if (relay->is_at_eof)
    close_feed(feed);
  else if (relay->read_source == 0)
    relay->read_source = g_unix_fd_add(relay->descriptor, G_IO_IN, read_input, relay);
}

void input_relay_init(struct input_relay* relay, int descriptor)
{
  /* FD_CLOEXEC means that the launcher has reused the number of a closed standard input. */
  *relay = (struct input_relay){descriptor, g_string_new(nullptr), .is_at_eof = fcntl(descriptor, F_GETFD) != 0};
}

void input_relay_destroy(struct input_relay* relay)
{
  g_clear_handle_id(&relay->read_source, g_source_remove);
  g_string_free(g_steal_pointer(&relay->buffer), TRUE);
}

struct input_feed* input_feed_new(struct input_relay* relay, int* read_descriptor)
{
  /* A background job that reads its terminal then gets an error, and is not stopped. */
  signal(SIGTTIN, SIG_IGN);
  int pipe_ends[2];
  if (pipe2(pipe_ends, O_CLOEXEC) != 0 || fcntl(pipe_ends[1], F_SETFL, O_NONBLOCK) != 0)
    return nullptr;
  struct input_feed* feed = g_memdup2(&(struct input_feed){relay, pipe_ends[1]}, sizeof *feed);
  relay->feeds = g_list_prepend(relay->feeds, feed);
  schedule_transfer(feed);
  *read_descriptor = pipe_ends[0];
  return feed;
}

void input_feed_free(struct input_feed* feed)
{
  close_feed(feed);
  feed->relay->feeds = g_list_remove(feed->relay->feeds, feed);
  g_free(feed);
}
