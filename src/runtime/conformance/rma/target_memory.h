/* The origin's access to the memory of a target. None of these yields to other ranks. */
#ifndef SMPI_LEAKS_RMA_TARGET_MEMORY_H
#define SMPI_LEAKS_RMA_TARGET_MEMORY_H

#include "runtime/conformance/operators/operator.h"
#include "runtime/objects/window.h"

struct target_buffer {
  struct typed_buffer buffer;
  char* static_alias; /* unless nullptr, each run's address must still be translated with it */
};

/* Sets the address of `target`, whose count and type are set. Returns false if `member` does not expose all its bytes.
 */
bool target_memory_resolve_buffer(struct target_buffer* target, const struct window_member* member,
                                  int64_t displacement);

/* These copy packed bytes, as packing_pack_bytes and packing_unpack_bytes do. */
void target_memory_read_bytes(struct target_buffer target, int64_t offset, int64_t byte_count, void* packed);
void target_memory_write_bytes(struct target_buffer target, int64_t offset, int64_t byte_count, const void* packed);

/* Copies `target` to `result`, and combines `origin` into it. Each of these two has no type if the call lacks it. If
 * `op` is nullptr, `origin` replaces the target. */
void target_memory_update_buffer(struct target_buffer target, struct typed_buffer origin, struct typed_buffer result,
                                 const struct reduction_operator* op);

#endif
