/* One rank's window, and the record that all members of the window share. With that record an origin checks and
 * accesses the memory of a target without communication. */
#ifndef SMPI_LEAKS_OBJECTS_WINDOW_H
#define SMPI_LEAKS_OBJECTS_WINDOW_H

#include "runtime/objects/communicator.h"
#include "runtime/stacktrace/stack_types.h"

#include <glib.h>

struct address_range {
  int64_t start;
  int64_t end;
};

/* See conformance/rma/locks.h. */
struct target_lock {
  int lock_type;
  int holder_count;
  int bypass_count;
  GQueue waiters;
};

struct window_member {
  char* base; /* nullptr in a dynamic window */
  int64_t byte_count;
  int displacement_unit;
  stack_id creation_stack;
  GTree* attached_regions; /* start address to end address; nullptr unless the window is dynamic */
  int empty_region_count;  /* of attached regions without bytes, which are not in `attached_regions` */
  char* static_alias;      /* see simgrid/static_aliases.h */
  bool allows_padding;     /* the hint alloc_shared_noncontig */
  struct target_lock lock;
  int missing_completion_count; /* the calls of MPI_Win_complete that its exposure epoch still needs */
};

/* Reference-counted. It owns the memory of MPI_Win_allocate and MPI_Win_allocate_shared. */
struct window_group {
  int flavor;
  int size;
  int joined_count;
  struct address_range shared_memory; /* empty unless `flavor` is MPI_WIN_FLAVOR_SHARED */
  struct window_member members[];
};

struct window {
  struct mpi_object object;
  struct communicator* communicator; /* private to the window; nullptr once the window is freed */
  struct communicator* parent;
  struct window_group* group;
  MPI_Win transport; /* see simgrid/window_transport.h */
  bool has_fence_epoch;
  bool has_lock_all;
  int null_lock_count;                /* of MPI_PROC_NULL */
  GHashTable* locked_targets;         /* a set of comm ranks */
  struct member_list* access_group;   /* of MPI_Win_start; nullptr outside that epoch */
  struct member_list* exposure_group; /* of MPI_Win_post; nullptr outside that epoch */
  GHashTable* unflushed_counts;       /* by target: the number of transfers that `transport` still stores */
  GQueue pending_requests;            /* see conformance/rma/pending_transfers.h */
  int accumulate_count;               /* mirrors the counter of `transport` */
};

/* Returns nullptr unless `handle` is a window. It may be freed. */
static inline struct window* window_from_handle(MPI_Win handle)
{
  return (struct window*)object_from_handle(KIND_WINDOW, handle);
}

/* Returns the member of the rank that owns `window`. */
static inline struct window_member* window_get_own_member(const struct window* window)
{
  return &window->group->members[window->communicator->rank];
}

/* The members are zeroed, and expose no memory. */
struct window_group* window_group_new(int flavor, int size);
struct window_group* window_group_ref(struct window_group* group);
void window_group_unref(struct window_group* group);

/* For a dynamic window. The first returns false if `region` overlaps an attached one, the second if no attached region
 * begins at `start`. */
bool window_member_attach_region(struct window_member* member, struct address_range region);
bool window_member_detach_region(struct window_member* member, int64_t start);

/* Returns the last region that starts at or below `offset`, or an empty range. Offsets are relative to `base`, so a
 * window that is not dynamic has one region, at 0. */
struct address_range window_member_find_region(const struct window_member* member, int64_t offset);

/* Whether `bytes`, shifted by `offset`, lie in one region or in adjacent ones. */
bool window_member_exposes_range(const struct window_member* member, int64_t offset, struct address_range bytes);

#endif
