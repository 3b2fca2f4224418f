/* Detects the modification of a pending send buffer, by comparing hashes of its content. */
#ifndef SMPI_LEAKS_SEND_BUFFERS_H
#define SMPI_LEAKS_SEND_BUFFERS_H

#include "runtime/checks/buffers/buffer.h"

/* Stores the hash of the content of `buffer` in it. Returns false if the memory is not readable. */
bool send_buffers_update_hash(struct buffer* buffer);

/* Compares the hashes of the large send buffers in `list` ahead of their completion by `wait`. See
 * operation_check_before_wait. */
void send_buffers_check_before_wait(const struct call_context* wait, struct buffer_list* list);

/* Reports a buffer-modified, and returns true, if `buffer` was modified before `completion`. */
bool send_buffers_check_modification(struct call_context* completion, struct buffer* buffer);

/* Returns whether the memory of `buffer` is mapped while `world_rank` runs. Under mmap privatization the static
 * variables of other ranks are not. */
bool send_buffers_is_mapped_for_rank(const struct buffer* buffer, int world_rank);

#endif
