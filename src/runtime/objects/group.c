#include "runtime/objects/group.h"

#include "runtime/simgrid/sim_transport.h"
#include "runtime/state/ranks.h"

#include <glib.h>
#include <string.h>
#include <xxhash.h>

struct interned_list {
  struct member_list list;
  int64_t reference_count;
  guint hash;
  int stride;                /* of an arithmetic progression, and otherwise 0 */
  GHashTable* indices;       /* world rank -> index + 1; nullptr until a list without a stride is searched */
  MPI_Group transport_group; /* MPI_GROUP_NULL until it is requested */
  int storage[];
};

static void destroy_group(struct mpi_object* object)
{
  member_list_unref(((struct group*)object)->members);
}

static const struct object_class group_class = {KIND_GROUP, destroy_group};

static struct interned_list empty_list = {.reference_count = 1, .stride = 1};

static struct {
  GHashTable* lists; /* the set of all other lists; nullptr until there is one */
  unsigned last_id;
  struct group empty;
} groups = {
    .empty = {{OBJECT_MAGIC, .reference_count = 1, .handle_count = 1, .object_class = &group_class}, &empty_list.list}};

static guint get_list_hash(gconstpointer list)
{
  return ((const struct interned_list*)list)->hash;
}

static gboolean is_same_list(gconstpointer first_list, gconstpointer second_list)
{
  const struct member_list* first = first_list;
  const struct member_list* second = second_list;
  return first == second || (first->size == second->size &&
                             memcmp(first->world_ranks, second->world_ranks, (size_t)first->size * sizeof(int)) == 0);
}

static int find_stride(const int* world_ranks, int size)
{
  int stride = size > 1 ? world_ranks[1] - world_ranks[0] : 1;
  for (int i = 2; i < size; i++) {
    if (world_ranks[i] - world_ranks[i - 1] != stride)
      return 0;
  }
  return stride;
}

struct member_list* member_list_intern(const int* world_ranks, int size)
{
  if (size == 0)
    return member_list_ref(&empty_list.list);
  if (groups.lists == nullptr)
    groups.lists = g_hash_table_new(get_list_hash, is_same_list);
  size_t byte_count = (size_t)size * sizeof *world_ranks;
  struct interned_list key = {{size, 0, world_ranks}, .hash = (guint)XXH3_64bits(world_ranks, byte_count)};
  struct interned_list* interned = g_hash_table_lookup(groups.lists, &key);
  if (interned == nullptr) {
    interned = g_malloc(sizeof *interned + byte_count);
    *interned = (struct interned_list){
        {size, (int)++groups.last_id, interned->storage}, 0, key.hash, find_stride(world_ranks, size)};
    memcpy(interned->storage, world_ranks, byte_count);
    g_hash_table_add(groups.lists, interned);
  }
  return member_list_ref(&interned->list);
}

struct member_list* member_list_ref(struct member_list* members)
{
  ((struct interned_list*)members)->reference_count++;
  return members;
}

void member_list_unref(struct member_list* members)
{
  struct interned_list* interned = (struct interned_list*)members;
  if (--interned->reference_count != 0)
    return;
  g_hash_table_remove(groups.lists, interned);
  g_clear_pointer(&interned->indices, g_hash_table_unref);
  g_clear_pointer(&interned->transport_group, sim_transport_unref_group);
  g_free(interned);
}

int member_list_find_rank(const struct member_list* members, int world_rank)
{
  struct interned_list* interned = (struct interned_list*)members;
  if (members->size == 0)
    return MPI_UNDEFINED;
  if (interned->stride != 0) {
    int index = (world_rank - members->world_ranks[0]) / interned->stride;
    return index >= 0 && index < members->size && members->world_ranks[index] == world_rank ? index : MPI_UNDEFINED;
  }
  if (interned->indices == nullptr) {
    interned->indices = g_hash_table_new(nullptr, nullptr);
    for (int i = 0; i < members->size; i++)
      g_hash_table_insert(interned->indices, GINT_TO_POINTER(members->world_ranks[i]), GINT_TO_POINTER(i + 1));
  }
  int position = GPOINTER_TO_INT(g_hash_table_lookup(interned->indices, GINT_TO_POINTER(world_rank)));
  return position != 0 ? position - 1 : MPI_UNDEFINED;
}

struct member_list* member_list_concatenate(const struct member_list* first, const struct member_list* second)
{
  g_autofree int* world_ranks = g_new(int, first->size + second->size);
  for (int i = 0; i < first->size + second->size; i++)
    world_ranks[i] = i < first->size ? first->world_ranks[i] : second->world_ranks[i - first->size];
  return member_list_intern(world_ranks, first->size + second->size);
}

struct member_list* member_list_select(const struct member_list* members, const struct member_list* filter,
                                       bool is_present)
{
  g_autofree int* world_ranks = g_new(int, members->size);
  int size = 0;
  for (int i = 0; i < members->size; i++) {
    if ((member_list_find_rank(filter, members->world_ranks[i]) != MPI_UNDEFINED) == is_present)
      world_ranks[size++] = members->world_ranks[i];
  }
  return member_list_intern(world_ranks, size);
}

int member_list_count_common(const struct member_list* first, const struct member_list* second)
{
  if (first == second)
    return first->size;
  int common_count = 0;
  for (int i = 0; i < first->size; i++)
    common_count += member_list_find_rank(second, first->world_ranks[i]) != MPI_UNDEFINED;
  return common_count;
}

int member_list_compare(const struct member_list* first, const struct member_list* second)
{
  if (first == second)
    return MPI_IDENT;
  return first->size == second->size && member_list_count_common(first, second) == first->size ? MPI_SIMILAR
                                                                                               : MPI_UNEQUAL;
}

MPI_Group member_list_get_transport_group(struct member_list* members)
{
  struct interned_list* interned = (struct interned_list*)members;
  if (interned->transport_group == MPI_GROUP_NULL)
    interned->transport_group = sim_transport_create_group(members->world_ranks, members->size,
                                                           ranks.all[members->world_ranks[0]].first_world_rank);
  return interned->transport_group;
}

struct group* group_from_handle(MPI_Group handle)
{
  return handle == MPI_GROUP_EMPTY ? &groups.empty : object_from_handle(KIND_GROUP, handle);
}

MPI_Group group_create_handle(struct member_list* members)
{
  if (members->size == 0)
    return MPI_GROUP_EMPTY;
  struct group* group = object_new(&group_class, sizeof *group);
  group->members = member_list_ref(members);
  return object_publish_handle(group);
}
