/* Memory that the members of a communicator share during one collective call. It needs no communication: all members
 * make their collective calls in the same order, so the n-th rendezvous of each is the same one. */
#ifndef SMPI_LEAKS_COMMUNICATORS_RENDEZVOUS_H
#define SMPI_LEAKS_COMMUNICATORS_RENDEZVOUS_H

#include "runtime/objects/communicator.h"

#include <glib.h>

struct rendezvous {
  gint64 key;       /* the context and the sequence number */
  int member_count; /* of the first member's communicator */
  int left_count;
  GDestroyNotify free_data; /* may be nullptr */
  void* data;               /* nullptr until a member sets it */
};

void rendezvous_init(void);
void rendezvous_destroy(void);

/* Returns the caller's next rendezvous on `communicator`. Members that disagree on `free_data`, because they make
 * different calls, do not share it. */
struct rendezvous* rendezvous_join(struct communicator* communicator, GDestroyNotify free_data);

/* The last member frees `rendezvous` and its data. */
void rendezvous_leave(struct rendezvous* rendezvous);

#endif
