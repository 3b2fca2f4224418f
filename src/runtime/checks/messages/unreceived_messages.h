/* The check at the end of the run for messages that no receive matches. */
#ifndef SMPI_LEAKS_UNRECEIVED_MESSAGES_H
#define SMPI_LEAKS_UNRECEIVED_MESSAGES_H

#include "runtime/checks/messages/message_descriptor.h"

/* Matches the deferred receives, and reports each remaining message for which `is_lost` returns true. Returns the
 * number of the other remaining messages. */
uint64_t unreceived_messages_report(lost_message_predicate* is_lost);

#endif
