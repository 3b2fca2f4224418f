/* One leaked handle, unreceived message or misuse. A finding counts many items, and describes one of them. */
#ifndef SMPI_LEAKS_MODEL_ITEM_H
#define SMPI_LEAKS_MODEL_ITEM_H

#include "report/model/kinds.h"
#include "report/model/trace.h"

/* How another stack is related to an item. */
enum relation {
#define RELATION(id, ...) RELATION_##id,
#include "report/model/relations.def"
#undef RELATION
  RELATION_COUNT
};

static inline bool relation_is_advice(enum relation relation)
{
  return relation >= RELATION_LAST_USE;
}

enum { ANY_PEER = -1, NULL_PEER = -2, ANY_TAG = -1, UNKNOWN_BYTES = -1, UNKNOWN_TIME = -1 };

/* An address of 0 and a name of nullptr are unknown. */

struct handle_item {
  uintptr_t address;
  const char* name;
};

/* A communicator or a group. */
struct group_item {
  struct handle_item handle;
  int members;
};

/* A datatype, a window, a block of memory or a buffer. */
struct sized_item {
  struct handle_item handle;
  uint64_t bytes;
};

/* A message, or the send or receive behind a request or a call. */
struct transfer_item {
  uintptr_t request;
  bool is_send;
  int peer; /* its rank in the communicator */
  int tag;
  const char* communicator; /* its name */
  int64_t bytes;            /* or UNKNOWN_BYTES */
  int near_miss_tag;        /* with RELATION_NEAR_MISS; equal to `tag` when the communicator differs */
};

struct misuse_item {
  uintptr_t address;
  enum kind handle_kind;
};

/* A buffer that exceeds the bounds of its heap block or variable. */
struct overrun_item {
  struct handle_item object;
  uint64_t object_bytes;
  int64_t offset; /* of the buffer's first byte, within the object */
  uint64_t bytes; /* from its first byte to its last */
};

/* A fault with a textual description, such as "the lock on rank 1 is never released". */
struct described_item {
  const char* what;
};

enum item_type {
  ITEM_PLAIN,
  ITEM_HANDLE,
  ITEM_GROUP,
  ITEM_SIZED,
  ITEM_TRANSFER,
  ITEM_MISUSE,
  ITEM_OVERRUN,
  ITEM_DESCRIBED
};

/* Whether the program could still release a leaked item. */
enum reachability {
  REACHABILITY_UNKNOWN, /* it is no leak, or its rank has not been scanned */
  REACHABILITY_REACHABLE,
  REACHABILITY_LOST,
  REACHABILITY_INDIRECTLY_LOST, /* a lost heap block points to it */
  REACHABILITY_COUNT
};

struct item {
  int rank;
  uint64_t serial; /* orders the items of a rank */
  double time;
  enum item_type type;
  union {
    struct handle_item handle;
    struct group_item group;
    struct sized_item sized;
    struct transfer_item transfer;
    struct misuse_item misuse;
    struct overrun_item overrun;
    struct described_item described;
  };
  const char* fix; /* nullptr selects the default for its kind and call */
  const struct trace* related[RELATION_COUNT];
  uint64_t others_freed;  /* with RELATION_OTHERS_FREED: the number of handles freed at that stack, */
  uint64_t created_count; /* and the number created at the item's source location */
  enum reachability reachability;
  const char* holder; /* if it is reachable: the source expression that holds it or an item like it, or nullptr */
};

/* Members that several item types share. The result is zero, or UNKNOWN_BYTES, for the other types. */
struct handle_item item_get_handle(const struct item* item);
int64_t item_get_bytes(const struct item* item);

#endif
