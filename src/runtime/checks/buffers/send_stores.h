/* The first store of watched code into a pending send buffer.
 *
 * gfortran passes a non-contiguous array section as a copy, and stores the copy back even if it is unchanged. So a
 * store of Fortran code counts only if it changes the buffer. A store is reported before it executes, so the old
 * bytes are saved, and compared at the next store or at the completion. */
#ifndef SMPI_LEAKS_BUFFERS_SEND_STORES_H
#define SMPI_LEAKS_BUFFERS_SEND_STORES_H

#include "runtime/checks/buffers/buffer.h"

/* `context` is about to store into `bytes`, one contiguous range that overlaps `buffer`. */
void send_stores_record(struct buffer* buffer, struct call_context* context, const struct interval* bytes,
                        bool may_be_copy_back);

/* Sets `first_store` if the unconfirmed store has changed the buffer, whose memory must be readable. */
void send_stores_confirm(struct buffer* buffer);

#endif
