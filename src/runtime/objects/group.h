/* Groups, and the ordered sets of ranks that they share with communicators.
 *
 * Member lists are interned, so all ranks share one copy, and equal lists have the same address. A list finds a rank by
 * division if it is an arithmetic progression, and otherwise in a hash table that it builds on first use. */
#ifndef SMPI_LEAKS_OBJECTS_GROUP_H
#define SMPI_LEAKS_OBJECTS_GROUP_H

#include "runtime/objects/object.h"

#include <smpi/smpi.h>

/* Immutable and reference-counted. A world rank is an index of `ranks.all`. */
struct member_list {
  int size;
  int id; /* differs from that of any other list */
  const int* world_ranks;
};

/* Returns a reference to the list of the `size` distinct `world_ranks`, which it copies. */
struct member_list* member_list_intern(const int* world_ranks, int size);

struct member_list* member_list_ref(struct member_list* members);
void member_list_unref(struct member_list* members);

/* Returns the index of `world_rank`, or MPI_UNDEFINED, in constant time. */
int member_list_find_rank(const struct member_list* members, int world_rank);

/* Returns a reference to the list of `first` followed by `second`. They are disjoint. */
struct member_list* member_list_concatenate(const struct member_list* first, const struct member_list* second);

/* Returns a reference to the list of those `members` whose presence in `filter` equals `is_present`. */
struct member_list* member_list_select(const struct member_list* members, const struct member_list* filter,
                                       bool is_present);

/* Returns how many members of `first` are in `second`. */
int member_list_count_common(const struct member_list* first, const struct member_list* second);

/* Returns MPI_IDENT, MPI_SIMILAR or MPI_UNEQUAL. */
int member_list_compare(const struct member_list* first, const struct member_list* second);

/* Returns SMPI's group of `members`, which is not empty and keeps that group alive. */
MPI_Group member_list_get_transport_group(struct member_list* members);

struct group {
  struct mpi_object object;
  struct member_list* members;
};

/* Returns nullptr unless `handle` is a group. It may be freed. */
struct group* group_from_handle(MPI_Group handle);

/* Returns a new handle for the program: MPI_GROUP_EMPTY, or a new object with its own reference to `members`. */
MPI_Group group_create_handle(struct member_list* members);

#endif
