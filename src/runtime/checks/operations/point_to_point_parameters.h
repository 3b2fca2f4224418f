/* The arguments of a point-to-point call. Any other operation has only buffers. */
#ifndef SMPI_LEAKS_POINT_TO_POINT_PARAMETERS_H
#define SMPI_LEAKS_POINT_TO_POINT_PARAMETERS_H

#include "runtime/checks/messages/message_descriptor.h"

struct point_to_point_parameters {
  struct message_descriptor send;
  struct message_descriptor receive;
  stack_id matched_send_stack; /* if not 0, a probe has matched the message, which `send` describes */
  int matched_sender_world_rank;
  bool has_send;             /* `send` describes a message that can be tracked */
  bool has_receive;          /* likewise for `receive` */
  bool is_described_by_send; /* reports show `send` instead of `receive` */
  bool is_persistent;
  bool needs_bsend_space;
};

#endif
