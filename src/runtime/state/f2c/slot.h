/* One entry of the F2C table: one rank's reference to one MPI object. */
#ifndef SMPI_LEAKS_F2C_SLOT_H
#define SMPI_LEAKS_F2C_SLOT_H

#include <stdint.h>

/* An index into the table. 0 means "no slot". */
typedef uint32_t slot_id;

enum slot_state : uint8_t {
  SLOT_OWNED,    /* a leak unless it is released */
  SLOT_DISABLED, /* owned, but created while the leak check was disabled */
  SLOT_EXEMPT,   /* the application may release it, but need not */
  SLOT_DEFAULT,  /* predefined by MPI */
  SLOT_FREED,    /* released, but the object is not destroyed yet */
  SLOT_STATE_COUNT
};

struct slot {
  uintptr_t handle;
  union {
    uint64_t member_count;         /* of a communicator or a group */
    uint64_t bytes;                /* of a block from MPI_Alloc_mem, or of a datatype */
    struct tracked_window* window; /* of a window */
    struct operation* operation;   /* of a request or a matched message */
  };
  union {
    uint64_t serial;         /* the order of creation */
    uint64_t release_number; /* in state SLOT_FREED: identifies its release in the quarantine */
  };
  uint32_t variable;          /* the low bits of the address that the handle was written to */
  uint32_t stack;             /* of the call that created it */
  uint32_t last_use_stack;    /* of the latest call that had it as an argument, or 0 */
  uint32_t overwriting_stack; /* of the call that stored another handle in its variable, or 0 */
  uint32_t owner;             /* a world rank */
  float time;                 /* the simulated time of its creation */
  uint8_t kind;
  enum slot_state state;
  uint8_t shared_key_count; /* the number of keys, from BY_OBJECT on, that have been equal to another slot's */
  bool is_destroyed;        /* the object is destroyed, and freeing its memory is deferred */
};
static_assert(sizeof(struct slot) <= 56, "a program may create millions of handles");

/* The fields of a slot that the table's keys consist of. */
struct slot_identity {
  uintptr_t handle;
  uint32_t owner;
  uint32_t variable;
  enum slot_state state;
};

static inline struct slot_identity slot_get_identity(const struct slot* slot)
{
  return (struct slot_identity){slot->handle, slot->owner, slot->variable, slot->state};
}

/* Whether `slot` is included in its owner's count of live handles. */
static inline bool slot_is_counted(const struct slot* slot)
{
  return slot->state == SLOT_OWNED || slot->state == SLOT_DISABLED;
}

/* Whether a call may release `slot`. */
static inline bool slot_is_releasable(const struct slot* slot)
{
  return slot_is_counted(slot) || slot->state == SLOT_EXEMPT;
}

/* Whether the handle of `slot` is a valid argument. */
static inline bool slot_is_usable(const struct slot* slot)
{
  return slot_is_releasable(slot) || slot->state == SLOT_DEFAULT;
}

#endif
