#include "runtime/conformance/communicators/groups.h"

#include "runtime/conformance/communicators/argument_checks.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/objects/group.h"

static struct member_list* get_members(MPI_Group group)
{
  return group_from_handle(group)->members;
}

/* Consumes the reference to `members`. */
static int publish_group(struct member_list* members, MPI_Group* newgroup)
{
  *newgroup = group_create_handle(members);
  member_list_unref(members);
  return MPI_SUCCESS;
}

static int get_size(MPI_Group group, int* size)
{
  *size = get_members(group)->size;
  return MPI_SUCCESS;
}

static int get_rank(MPI_Group group, int* rank)
{
  *rank = member_list_find_rank(get_members(group), ranks_get_running()->world_rank);
  return MPI_SUCCESS;
}

static int compare_groups(MPI_Group group1, MPI_Group group2, int* result)
{
  *result = member_list_compare(get_members(group1), get_members(group2));
  return MPI_SUCCESS;
}

static int check_array(int n, const void* array, const char* parameter)
{
  RETURN_IF_ERROR(require_non_negative(n, "n", MPI_ERR_ARG));
  return require_array(array, n, parameter);
}

static int reject_rank(const char* parameter, int index, int64_t rank, const struct member_list* members)
{
  return errors_describe_error(MPI_ERR_RANK, "%s[%d] denotes rank %" G_GINT64_FORMAT ", but the group has %d members",
                               parameter, index, rank, members->size);
}

static int translate_ranks(MPI_Group group1, int n, const int* ranks1, MPI_Group group2, int* ranks2)
{
  RETURN_IF_ERROR(check_array(n, ranks1, "ranks1"));
  RETURN_IF_ERROR(require_array(ranks2, n, "ranks2"));
  const struct member_list* source = get_members(group1);
  const struct member_list* target = get_members(group2);
  for (int i = 0; i < n; i++) {
    if (ranks1[i] == MPI_PROC_NULL)
      ranks2[i] = MPI_PROC_NULL;
    else if (ranks1[i] < 0 || ranks1[i] >= source->size)
      return reject_rank("ranks1", i, ranks1[i], source);
    else
      ranks2[i] = member_list_find_rank(target, source->world_ranks[ranks1[i]]);
  }
  return MPI_SUCCESS;
}

static int create_union(MPI_Group group1, MPI_Group group2, MPI_Group* newgroup)
{
  struct member_list* added = member_list_select(get_members(group2), get_members(group1), false);
  struct member_list* members = member_list_concatenate(get_members(group1), added);
  member_list_unref(added);
  return publish_group(members, newgroup);
}

static int create_intersection(MPI_Group group1, MPI_Group group2, MPI_Group* newgroup)
{
  return publish_group(member_list_select(get_members(group1), get_members(group2), true), newgroup);
}

static int create_difference(MPI_Group group1, MPI_Group group2, MPI_Group* newgroup)
{
  return publish_group(member_list_select(get_members(group1), get_members(group2), false), newgroup);
}

/* The distinct members of a group that the arguments of a call denote, in their order. */
struct selection {
  const struct member_list* source;
  bool* is_selected; /* by rank in `source` */
  int* world_ranks;
  int size;
};

static struct selection begin_selection(MPI_Group group)
{
  const struct member_list* source = get_members(group);
  return (struct selection){source, g_new0(bool, source->size), g_new(int, source->size)};
}

/* `rank` comes from the element `index` of the array `parameter`. */
static int select_rank(struct selection* selection, const char* parameter, int index, int64_t rank)
{
  if (rank < 0 || rank >= selection->source->size)
    return reject_rank(parameter, index, rank, selection->source);
  if (selection->is_selected[rank])
    return errors_describe_error(MPI_ERR_RANK, "%s[%d] repeats rank %d", parameter, index, (int)rank);
  selection->is_selected[rank] = true;
  selection->world_ranks[selection->size++] = selection->source->world_ranks[rank];
  return MPI_SUCCESS;
}

/* Unless `error_code` is an error, creates the group of the selected members, or with `is_excluded` of the others. */
static int end_selection(struct selection* selection, int error_code, bool is_excluded, MPI_Group* newgroup)
{
  if (is_excluded) {
    selection->size = 0;
    for (int rank = 0; rank < selection->source->size; rank++) {
      if (!selection->is_selected[rank])
        selection->world_ranks[selection->size++] = selection->source->world_ranks[rank];
    }
  }
  if (error_code == MPI_SUCCESS)
    publish_group(member_list_intern(selection->world_ranks, selection->size), newgroup);
  g_free(selection->is_selected);
  g_free(selection->world_ranks);
  return error_code;
}

static int create_from_ranks(MPI_Group group, int n, const int* group_ranks, bool is_excluded, MPI_Group* newgroup)
{
  struct selection selection = begin_selection(group);
  int error_code = check_array(n, group_ranks, "ranks");
  for (int i = 0; error_code == MPI_SUCCESS && i < n; i++)
    error_code = select_rank(&selection, "ranks", i, group_ranks[i]);
  return end_selection(&selection, error_code, is_excluded, newgroup);
}

/* `last` need not be a valid rank, since it only bounds the computed ones. */
static int select_range(struct selection* selection, int index, int first, int last, int stride)
{
  if (stride == 0 || (stride > 0 && first > last) || (stride < 0 && first < last))
    return errors_describe_error(MPI_ERR_ARG, "ranges[%d] cannot reach %d from %d with the stride %d", index, last,
                                 first, stride);
  int error_code = MPI_SUCCESS;
  for (int64_t rank = first; error_code == MPI_SUCCESS && (stride > 0 ? rank <= last : rank >= last); rank += stride)
    error_code = select_rank(selection, "ranges", index, rank);
  return error_code;
}

static int create_from_ranges(MPI_Group group, int n, int ranges[][3], bool is_excluded, MPI_Group* newgroup)
{
  struct selection selection = begin_selection(group);
  int error_code = check_array(n, ranges, "ranges");
  for (int i = 0; error_code == MPI_SUCCESS && i < n; i++)
    error_code = select_range(&selection, i, ranges[i][0], ranges[i][1], ranges[i][2]);
  return end_selection(&selection, error_code, is_excluded, newgroup);
}

static int include_ranks(MPI_Group group, int n, const int* group_ranks, MPI_Group* newgroup)
{
  return create_from_ranks(group, n, group_ranks, false, newgroup);
}

static int exclude_ranks(MPI_Group group, int n, const int* group_ranks, MPI_Group* newgroup)
{
  return create_from_ranks(group, n, group_ranks, true, newgroup);
}

static int include_ranges(MPI_Group group, int n, int ranges[][3], MPI_Group* newgroup)
{
  return create_from_ranges(group, n, ranges, false, newgroup);
}

static int exclude_ranges(MPI_Group group, int n, int ranges[][3], MPI_Group* newgroup)
{
  return create_from_ranges(group, n, ranges, true, newgroup);
}

static int free_group(MPI_Group* group)
{
  if (*group != MPI_GROUP_EMPTY)
    object_release_handle(group_from_handle(*group));
  *group = MPI_GROUP_NULL;
  return MPI_SUCCESS;
}

void groups_install_implementations(void)
{
  PIPELINE_IMPLEMENT(Group_size, get_size);
  PIPELINE_IMPLEMENT(Group_rank, get_rank);
  PIPELINE_IMPLEMENT(Group_compare, compare_groups);
  PIPELINE_IMPLEMENT(Group_translate_ranks, translate_ranks);
  PIPELINE_IMPLEMENT(Group_union, create_union);
  PIPELINE_IMPLEMENT(Group_intersection, create_intersection);
  PIPELINE_IMPLEMENT(Group_difference, create_difference);
  PIPELINE_IMPLEMENT(Group_incl, include_ranks);
  PIPELINE_IMPLEMENT(Group_excl, exclude_ranks);
  PIPELINE_IMPLEMENT(Group_range_incl, include_ranges);
  PIPELINE_IMPLEMENT(Group_range_excl, exclude_ranges);
  PIPELINE_IMPLEMENT(Group_free, free_group);
}
