/* The buffer for sends in buffered mode.
 *
 * SMPI copies each such message to memory of its own, and never uses the attached buffer. It still tests the size of
 * that, so an unlimited placeholder is attached in SMPI. checks/messages/bsend_space.h tests whether the messages fit.
 * If the option `buffers` disables that, a message that exceeds the whole buffer is an error. */
#ifndef SMPI_LEAKS_CONFORMANCE_BUFFERED_SENDS_H
#define SMPI_LEAKS_CONFORMANCE_BUFFERED_SENDS_H

#include "runtime/objects/datatype.h"

void buffered_sends_init(int rank_count);
void buffered_sends_destroy(void);

/* Precedes each buffered send of `message`. Returns an error code. */
int buffered_sends_prepare_send(struct typed_buffer message, int destination);

#endif
