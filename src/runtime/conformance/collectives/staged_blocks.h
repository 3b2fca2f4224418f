/* Presents the blocks of one side to a collective of SMPI: as the program's own memory and arrays if the datatype is
 * dense, and otherwise as a packed copy. */
#ifndef SMPI_LEAKS_COLLECTIVES_STAGED_BLOCKS_H
#define SMPI_LEAKS_COLLECTIVES_STAGED_BLOCKS_H

#include "runtime/conformance/collectives/collective.h"

/* The unit in which SMPI counts the blocks. The zero value stands for the elements of each block's own datatype. */
struct transport_element {
  int64_t size;
  MPI_Datatype type;
  bool forces_copy; /* must be set for blocks with displacements, if `size` is not that of their datatype */
};

struct staged_blocks {
  void* data; /* never nullptr */
  int count;
  const int* counts;
  const int* displacements;
  MPI_Datatype type;
  MPI_Datatype* types;
  bool is_copy;
  struct saved_blocks destinations; /* where a copy is unpacked */
};

struct staged_blocks staged_blocks_begin_send(const struct block_list* list, struct transport_element element);

/* If `may_be_partial`, the bytes that SMPI does not write keep their values. */
struct staged_blocks staged_blocks_begin_receive(const struct block_list* list, struct transport_element element,
                                                 bool may_be_partial);

/* Returns memory for the one block of `list`, whose contents are discarded. */
struct staged_blocks staged_blocks_begin_scratch(const struct block_list* list, struct transport_element element);

/* Whether a displacement in the packed copy of `list` would exceed INT_MAX. */
bool staged_blocks_would_overflow(const struct block_list* list);

/* Unpacks the copy of a receive if `has_succeeded`, and frees it. `staged` may be the zero value. */
void staged_blocks_end_transfer(struct staged_blocks* staged, bool has_succeeded);

#endif
