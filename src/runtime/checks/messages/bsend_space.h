/* The space that buffered sends occupy in each rank's attached buffer. A message reserves its packed size plus
 * MPI_BSEND_OVERHEAD from its send until a receive matches it; the standard requires no implementation to use less. A
 * send that does not fit is a buffer-overrun. */
#ifndef SMPI_LEAKS_BSEND_SPACE_H
#define SMPI_LEAKS_BSEND_SPACE_H

#include "runtime/checks/messages/messages.h"

void bsend_space_init(int rank_count);

/* Frees all attachments and reservations. */
void bsend_space_destroy(void);

void bsend_space_attach_buffer(struct call_context* context, uintptr_t start, int64_t capacity);
void bsend_space_detach_buffer(int world_rank);

/* Reserves space for a message of `byte_count` bytes, or reports a buffer-overrun. `reference` may be null or stale. */
void bsend_space_add_reservation(struct call_context* context, struct message_reference reference, int64_t byte_count);

/* Releases the reservation of the failed or cancelled send with `envelope` and `serial`. */
void bsend_space_cancel_reservation(struct envelope envelope, uint64_t serial);

/* Releases the reservation of each message that may match the receive for `envelope` that the call `receive` posts. */
void bsend_space_match_receive(struct call_context* receive, struct envelope envelope);

#endif
