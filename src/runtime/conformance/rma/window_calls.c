#include "runtime/conformance/rma/window_calls.h"

#include "runtime/conformance/communicators/construction.h"
#include "runtime/conformance/environment/error_handlers.h"
#include "runtime/conformance/environment/errors.h"
#include "runtime/conformance/environment/properties.h"
#include "runtime/conformance/rma/epoch_rules.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/simgrid/static_aliases.h"
#include "runtime/simgrid/window_transport.h"

#include <stdckdint.h>

static constexpr char PADDING_HINT[] = "alloc_shared_noncontig";
static constexpr int64_t PADDED_SEGMENT_ALIGNMENT = 64;

static const struct {
  const char* key;
  const char* value;
} default_hints[] = {{"no_locks", "false"},
                     {"accumulate_ordering", "rar,raw,war,waw"},
                     {"accumulate_ops", "same_op_no_op"},
                     {"same_size", "false"},
                     {"same_disp_unit", "false"},
                     {PADDING_HINT, "false"}};

static const struct object_class window_class = {KIND_WINDOW};

static struct {
  GHashTable* incomplete_groups; /* those that not all members have joined, by context */
} window_calls;

static struct window_group* join_group(const struct communicator* communicator, int flavor)
{
  void* key = GINT_TO_POINTER(communicator->context);
  struct window_group* group = g_hash_table_lookup(window_calls.incomplete_groups, key);
  if (group == nullptr) {
    group = window_group_new(flavor, communicator->size);
    g_hash_table_insert(window_calls.incomplete_groups, key, group);
  }
  if (group->flavor != flavor)
    return nullptr;
  window_group_ref(group);
  if (++group->joined_count == group->size)
    g_hash_table_remove(window_calls.incomplete_groups, key);
  return group;
}

/* Call when all members have joined. `shared_memory` stays empty if the allocation fails. */
static void allocate_shared_memory(struct window_group* group)
{
  int64_t alignment = PADDED_SEGMENT_ALIGNMENT;
  for (int comm_rank = 0; comm_rank < group->size; comm_rank++)
    alignment = group->members[comm_rank].allows_padding ? alignment : 1;
  g_autofree int64_t* offsets = g_new(int64_t, group->size);
  int64_t byte_count = 0;
  for (int comm_rank = 0; comm_rank < group->size; comm_rank++) {
    if (ckd_add(&offsets[comm_rank], byte_count, -byte_count & (alignment - 1)) ||
        ckd_add(&byte_count, offsets[comm_rank], group->members[comm_rank].byte_count))
      return;
  }
  char* memory = g_try_malloc0(MAX((size_t)byte_count, 1));
  if (memory == nullptr)
    return;
  group->shared_memory = (struct address_range){(int64_t)memory, (int64_t)memory + byte_count};
  for (int comm_rank = 0; comm_rank < group->size; comm_rank++)
    group->members[comm_rank].base = memory + offsets[comm_rank];
}

/* Collective, if the window has a transport. Requests may keep the object itself. */
static void release_resources(struct window* window)
{
  if (window->transport != MPI_WIN_NULL)
    window_transport_free(window->transport, window->parent->transport);
  g_clear_pointer(&window->access_group, member_list_unref);
  g_clear_pointer(&window->exposure_group, member_list_unref);
  g_clear_pointer(&window->locked_targets, g_hash_table_unref);
  g_clear_pointer(&window->unflushed_counts, g_hash_table_unref);
  g_clear_pointer(&window->group, window_group_unref);
  g_clear_pointer(&window->communicator, object_unref);
  g_clear_pointer(&window->parent, object_unref);
}

static int check_memory(const void* base, MPI_Aint byte_count, bool has_base)
{
  int64_t end = 0;
  if (byte_count < 0 || (base != MPI_BOTTOM && ckd_add(&end, (int64_t)base, byte_count)))
    return errors_describe_error(MPI_ERR_SIZE, "size %ld is out of range", (long)byte_count);
  if (has_base && base == nullptr && byte_count != 0)
    return errors_describe_error(MPI_ERR_BASE, "base is NULL, but size is %ld", (long)byte_count);
  return MPI_SUCCESS;
}

static int check_creation(const struct call* call)
{
  if (communicator_from_handle(call_get_pointer(call, P_COMM))->is_inter)
    return errors_describe_error(MPI_ERR_COMM, "comm is an intercommunicator");
  if (call_get_int_or(call, P_DISPLACEMENT_UNIT, 1) <= 0)
    return errors_describe_error(MPI_ERR_DISP, "disp_unit %d is not positive", call_get_int(call, P_DISPLACEMENT_UNIT));
  return check_memory(call_get_pointer(call, P_BUFFER), call_get_aint(call, P_BYTES),
                      call_has_parameter(call, P_BUFFER));
}

static struct window* create_object(const struct call* call)
{
  struct window* window = object_new(&window_class, sizeof *window);
  window->parent = object_ref(communicator_from_handle(call_get_pointer(call, P_COMM)));
  window->communicator = construction_create_private(window->parent);
  window->locked_targets = g_hash_table_new(nullptr, nullptr);
  window->unflushed_counts = g_hash_table_new(nullptr, nullptr);
  for (size_t i = 0; i < G_N_ELEMENTS(default_hints); i++)
    properties_set_hint(window, default_hints[i].key, default_hints[i].value);
  properties_merge_hints(window, call_get_pointer(call, P_INFO));
  return window;
}

/* The member is complete before any rank returns from the creation. */
static int join_window(struct window* window, const struct call* call, int flavor)
{
  window->group = join_group(window->communicator, flavor);
  if (window->group == nullptr)
    return errors_describe_error(MPI_ERR_RMA_FLAVOR, "another member of comm creates a window of a different flavor");
  struct window_member* member = window_get_own_member(window);
  char* base = call_get_pointer(call, P_BUFFER);
  member->byte_count = call_get_aint(call, P_BYTES);
  member->displacement_unit = call_get_int_or(call, P_DISPLACEMENT_UNIT, 1);
  member->creation_stack = call->context.stack;
  member->static_alias = static_aliases_get_own_alias();
  member->allows_padding = g_strcmp0(properties_get_hint(window, PADDING_HINT), "true") == 0;
  if (flavor == MPI_WIN_FLAVOR_ALLOCATE)
    base = g_try_malloc0(MAX((size_t)member->byte_count, 1));
  member->base = base == MPI_BOTTOM ? nullptr : base;
  if (flavor == MPI_WIN_FLAVOR_ALLOCATE && base == nullptr)
    return errors_describe_error(MPI_ERR_NO_MEM, "cannot allocate size %ld", (long)member->byte_count);
  window->transport = window_transport_create(window->communicator->transport, window->parent->transport,
                                              flavor == MPI_WIN_FLAVOR_SHARED);
  if (flavor == MPI_WIN_FLAVOR_SHARED && member->base == nullptr)
    allocate_shared_memory(window->group);
  if (flavor == MPI_WIN_FLAVOR_SHARED && member->base == nullptr)
    return errors_describe_error(MPI_ERR_NO_MEM, "cannot allocate the sum of all members' size");
  return MPI_SUCCESS;
}

static int get_flavor(const struct call* call)
{
  switch (call->row->id) {
    case CALL_Win_create:
      return MPI_WIN_FLAVOR_CREATE;
    case CALL_Win_allocate:
      return MPI_WIN_FLAVOR_ALLOCATE;
    case CALL_Win_allocate_shared:
      return MPI_WIN_FLAVOR_SHARED;
    default:
      return MPI_WIN_FLAVOR_DYNAMIC;
  }
}

static call_result handle_creation(const struct call* call)
{
  int error = check_creation(call);
  if (error != MPI_SUCCESS)
    return error;
  int flavor = get_flavor(call);
  struct window* window = create_object(call);
  error = join_window(window, call, flavor);
  if (error != MPI_SUCCESS) {
    release_resources(window);
    object_unref(window);
    return error;
  }
  const struct window_member* member = window_get_own_member(window);
  void* base = flavor == MPI_WIN_FLAVOR_DYNAMIC ? MPI_BOTTOM : call_get_pointer(call, P_BUFFER);
  if (call_has_parameter(call, P_NEW_BASE))
    base = *(void**)call_get_pointer(call, P_NEW_BASE) = member->base;
  properties_set_predefined_attribute(window, MPI_WIN_BASE, (MPI_Aint)base);
  properties_set_predefined_attribute(window, MPI_WIN_SIZE, member->byte_count);
  properties_set_predefined_attribute(window, MPI_WIN_DISP_UNIT, member->displacement_unit);
  properties_set_predefined_attribute(window, MPI_WIN_CREATE_FLAVOR, flavor);
  properties_set_predefined_attribute(window, MPI_WIN_MODEL, MPI_WIN_UNIFIED);
  *(MPI_Win*)call_get_pointer(call, P_NEW_WIN) = object_publish_handle(window);
  return MPI_SUCCESS;
}

static int check_no_epoch(const struct window* window)
{
  int error = epoch_rules_check_no_access_epoch(window);
  return error != MPI_SUCCESS ? error : epoch_rules_check_no_exposure_epoch(window);
}

/* The checks report an open epoch, so it only fails the call if the run then continues. */
static int free_window(MPI_Win* handle)
{
  struct window* window = window_from_handle(*handle);
  int error = error_handlers_is_fatal(window) ? MPI_SUCCESS : check_no_epoch(window);
  if (error == MPI_SUCCESS)
    error = properties_delete_attributes(window, *handle);
  if (error != MPI_SUCCESS)
    return error;
  release_resources(window);
  object_release_handle(window);
  *handle = MPI_WIN_NULL;
  return MPI_SUCCESS;
}

static int check_dynamic_flavor(const struct window* window)
{
  return window->group->flavor == MPI_WIN_FLAVOR_DYNAMIC
             ? MPI_SUCCESS
             : errors_describe_error(MPI_ERR_RMA_FLAVOR, "win was not created by MPI_Win_create_dynamic");
}

static int attach_memory(MPI_Win handle, void* base, MPI_Aint byte_count)
{
  const struct window* window = window_from_handle(handle);
  int error = check_dynamic_flavor(window);
  if (error == MPI_SUCCESS)
    error = check_memory(base, byte_count, true);
  if (error == MPI_SUCCESS &&
      !window_member_attach_region(window_get_own_member(window),
                                   (struct address_range){(int64_t)base, (int64_t)base + byte_count}))
    return errors_describe_error(MPI_ERR_RMA_ATTACH, "the %ld bytes at base overlap attached memory", (long)byte_count);
  return error;
}

static int detach_memory(MPI_Win handle, const void* base)
{
  const struct window* window = window_from_handle(handle);
  int error = check_dynamic_flavor(window);
  if (error == MPI_SUCCESS && !window_member_detach_region(window_get_own_member(window), (int64_t)base))
    return errors_describe_error(MPI_ERR_BASE, "no attached memory begins at base");
  return error;
}

/* Returns the first member with memory, or else the last. */
static int find_nonempty_member(const struct window_group* group)
{
  int comm_rank = 0;
  while (comm_rank < group->size - 1 && group->members[comm_rank].byte_count == 0)
    comm_rank++;
  return comm_rank;
}

/* As SMPI and MPI 4.1 do, this accepts each window that is not dynamic. */
static int query_shared_segment(MPI_Win handle, int comm_rank, MPI_Aint* byte_count, int* displacement_unit, void* base)
{
  const struct window* window = window_from_handle(handle);
  if (window->group->flavor == MPI_WIN_FLAVOR_DYNAMIC)
    return errors_describe_error(MPI_ERR_RMA_FLAVOR, "win was created by MPI_Win_create_dynamic");
  int error = epoch_rules_check_rank(window, comm_rank);
  if (error != MPI_SUCCESS)
    return error;
  const struct window_member* member =
      &window->group->members[comm_rank == MPI_PROC_NULL ? find_nonempty_member(window->group) : comm_rank];
  *byte_count = member->byte_count;
  *displacement_unit = member->displacement_unit;
  *(void**)base = member == window_get_own_member(window)
                      ? member->base
                      : static_aliases_translate_address(member->static_alias, member->base);
  return MPI_SUCCESS;
}

static int get_group(MPI_Win handle, MPI_Group* group)
{
  *group = group_create_handle(window_from_handle(handle)->communicator->local_members);
  return MPI_SUCCESS;
}

static int get_info(MPI_Win handle, MPI_Info* info)
{
  *info = properties_publish_hints(window_from_handle(handle));
  return MPI_SUCCESS;
}

static int set_info(MPI_Win handle, MPI_Info info)
{
  properties_merge_hints(window_from_handle(handle), info);
  return MPI_SUCCESS;
}

void window_calls_init(void)
{
  window_calls.incomplete_groups = g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)window_group_unref);
  for (enum call_id id = 0; id < CALL_COUNT; id++) {
    if (call_rows[id].positions[P_NEW_WIN] != 0)
      pipeline_set_handler(STAGE_CONFORMANCE, id, handle_creation);
  }
  PIPELINE_IMPLEMENT(Win_free, free_window);
  PIPELINE_IMPLEMENT(Win_attach, attach_memory);
  PIPELINE_IMPLEMENT(Win_detach, detach_memory);
  PIPELINE_IMPLEMENT(Win_shared_query, query_shared_segment);
  PIPELINE_IMPLEMENT(Win_get_group, get_group);
  PIPELINE_IMPLEMENT(Win_get_info, get_info);
  PIPELINE_IMPLEMENT(Win_set_info, set_info);
}

void window_calls_destroy(void)
{
  g_clear_pointer(&window_calls.incomplete_groups, g_hash_table_unref);
}
