/* The state of the operations; private to this directory.
 *
 * An operation joins the buffers of one transfer to its message and its receive, and is reference-counted. Its send and
 * its receive are recorded before SMPI is called, and are confirmed or cancelled when SMPI returns. An error handler
 * may exit the call by longjmp or an exception, so each rank's operation in progress is recorded, and is treated as
 * failed if the rank begins another. A send whose request is freed has no completion, so `freed_sends` references it
 * until a receive matches it or its rank finalizes. */
#ifndef SMPI_LEAKS_OPERATION_STATE_H
#define SMPI_LEAKS_OPERATION_STATE_H

#include "runtime/checks/buffers/buffer.h"
#include "runtime/checks/messages/receives.h"
#include "runtime/checks/messages/unmatched_sends.h"
#include "runtime/checks/operations/point_to_point_parameters.h"
#include "runtime/state/pool/object_pool.h"

struct operation {
  struct buffer_list buffers; /* first, so that a buffer_list pointer converts to its operation */
  struct message_reference sent_message;
  /* The call that began it, until that call returns. Never dereferenced, since a longjmp may have exited the call. */
  const struct call_context* caller;
  uint64_t serial;
  uint8_t extra_reference_count; /* in addition to the first */
  bool is_point_to_point;
  bool is_persistent;
  struct receive receive;
  struct point_to_point_parameters parameters; /* valid if `is_point_to_point` */
};

struct operation_state {
  struct operation** in_progress; /* by world rank: the point-to-point operation whose call has not returned */
  int rank_count;
  struct unmatched_sends freed_sends; /* holds one reference to each value, an operation */
  struct object_pool pool;
};

extern struct operation_state operation_state;

#endif
