/* Traverses a range of the packed bytes of an array of a datatype, in type map order.
 *
 * The cursor descends into the blocks of a type until it reaches one that its caller can process as a whole, and yields
 * arrays of such types. It also descends into an element that the range covers only in part, and yields a part of a
 * basic element as MPI_BYTE. Its stack moves to the heap for a deeply nested type. */
#ifndef SMPI_LEAKS_OBJECTS_DATATYPE_CURSOR_H
#define SMPI_LEAKS_OBJECTS_DATATYPE_CURSOR_H

#include "runtime/objects/datatype.h"

/* The types that a cursor yields. */
enum leaf_kind {
  LEAF_SHALLOW, /* flat, or blocks of one flat type */
  LEAF_CONTIGUOUS,
  LEAF_UNIFORM /* built from one basic type */
};

struct cursor_frame {
  struct type_block array; /* from the element whose blocks are being traversed */
  int64_t next_index;
};

enum { INLINE_CURSOR_DEPTH = 8 };

/* Must not be moved. */
struct type_cursor {
  enum leaf_kind leaf_kind;
  int64_t remaining_bytes;
  struct type_block array; /* precedes what remains of the frames; may be empty */
  struct cursor_frame* frames;
  uint32_t depth;
  struct cursor_frame inline_frames[INLINE_CURSOR_DEPTH];
};

/* Prepares the traversal of `byte_count` packed bytes from `offset`. */
void type_cursor_init(struct type_cursor* cursor, const struct datatype* type, int64_t offset, int64_t byte_count,
                      enum leaf_kind leaf_kind);
void type_cursor_destroy(struct type_cursor* cursor);

/* Stores the next array of whole elements in `*leaves`. Returns false at the end. */
bool type_cursor_advance(struct type_cursor* cursor, struct type_block* leaves);

#endif
