/* Copies between typed buffers and their packed form, which is their bytes in type map order. */
#ifndef SMPI_LEAKS_DATATYPES_PACKING_H
#define SMPI_LEAKS_DATATYPES_PACKING_H

#include "runtime/objects/datatype.h"

/* These copy the `byte_count` packed bytes from `offset` on, which may begin and end within an element. */
void packing_pack_bytes(struct typed_buffer source, int64_t offset, int64_t byte_count, void* packed);
void packing_unpack_bytes(struct typed_buffer destination, int64_t offset, int64_t byte_count, const void* packed);

/* Copies as many bytes as both have. */
void packing_copy_buffer(struct typed_buffer source, struct typed_buffer destination);

/* Returns false to end the traversal. */
typedef bool run_visitor(void* context, int64_t displacement, int64_t length);

/* Visits the runs of consecutive bytes that hold those packed bytes of an unbounded array of `type`, in type map order.
 * Adjacent runs are merged. The time does not depend on `offset`, and no memory is allocated for the runs. */
void packing_visit_runs(const struct datatype* type, int64_t offset, int64_t byte_count, run_visitor* visit,
                        void* context);

#endif
