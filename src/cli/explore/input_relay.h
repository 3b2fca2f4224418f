/* Replicates one input stream to every run of an exploration. The stream may be infinite or may never deliver data, so
 * the relay reads it only when a feed has consumed all buffered bytes. Each feed is a pipe that receives the stream
 * from its start. The default GLib main context performs the reads and writes. */
#ifndef SMPI_LEAKS_CLI_INPUT_RELAY_H
#define SMPI_LEAKS_CLI_INPUT_RELAY_H

#include <glib.h>

G_BEGIN_DECLS

struct input_relay {
  int descriptor;
  GString* buffer; /* all bytes read so far */
  bool is_at_eof;
  guint read_source; /* the GLib source that waits for `descriptor` to be readable, or 0 */
  GList* feeds;      /* struct input_feed */
};

struct input_feed;

/* The caller keeps ownership of `descriptor`. If that is closed or close-on-exec, the stream is empty. */
void input_relay_init(struct input_relay* relay, int descriptor);

/* Requires that all feeds have been freed. */
void input_relay_destroy(struct input_relay* relay);

/* Sets `read_descriptor` to the read end of a new pipe, which the caller closes. Returns nullptr with errno set if the
 * pipe cannot be created. */
struct input_feed* input_feed_new(struct input_relay* relay, int* read_descriptor);

void input_feed_free(struct input_feed* feed);

G_END_DECLS

#endif
