/* The process's instance of the F2C table, the names of its handles, and typed access to its slots. */
#ifndef SMPI_LEAKS_HANDLES_HANDLE_TABLE_H
#define SMPI_LEAKS_HANDLES_HANDLE_TABLE_H

#include "report/model/kinds.h"
#include "runtime/state/f2c/lookup.h"

#include <assert.h>
#include <glib.h>

/* A handle that is passed to, or returned by, an MPI call. */
struct handle_argument {
  uintptr_t handle;     /* 0 for a null handle */
  const void* variable; /* the address of the program's variable; nullptr if the handle is passed by value */
};

/* The table's handle for a keyval is its shifted number plus 1, which is no address of an object. */
enum { KEYVAL_NUMBER_SHIFT = 4 };

static inline uintptr_t handle_table_make_keyval_handle(int number)
{
  return number < 0 ? 0 : (uintptr_t)number << KEYVAL_NUMBER_SHIFT | 1;
}

struct handle_table {
  struct lookup lookup;
  GHashTable* names; /* by slot id; nullptr until a handle is named */
};

extern struct handle_table handle_table;

void handle_table_init(void);
void handle_table_destroy(void);

/* The result is valid until the next slot is added. `id` may be 0, whose slot represents an unknown handle. */
static inline struct slot* handle_table_get_slot(slot_id id)
{
  return &handle_table.lookup.slots[id];
}

/* Returns the newest slot of `handle`, in any state, or 0. */
static inline slot_id handle_table_find_slot(uintptr_t handle)
{
  return lookup_find_slot(&handle_table.lookup, handle);
}

/* Returns nullptr for a request that transfers none of the program's data. */
static inline struct operation* slot_get_operation(const struct slot* slot)
{
  assert(slot->kind == KIND_REQUEST || slot->kind == KIND_MATCHED_MESSAGE || slot->handle == 0);
  return slot->operation;
}

static inline struct tracked_window* slot_get_window(const struct slot* slot)
{
  assert(slot->kind == KIND_WINDOW || slot->handle == 0);
  return slot->window;
}

/* Takes ownership of `name`. nullptr removes the name of `id`. */
void handle_table_set_name(slot_id id, char* name);

/* Returns nullptr if `id` has no name. */
const char* handle_table_get_name(slot_id id);

#endif
