#include "runtime/fortran/sections.h"

#include "runtime/fortran/section_copies.h"
#include "runtime/fortran/section_types.h"
#include "runtime/intercept/entry_points.h"
#include "runtime/state/global_lock.h"

#include <string.h>

/* MPI_Compare_and_swap has the most. */
enum { MAX_BUFFER_COUNT = 3 };

/* Whether the count and the datatype of the send or receive buffer describe all of it, and nothing else. */
static bool has_own_type(const struct call* call, bool is_send_side)
{
  if (call_has_parameter(call, P_WIN) || call_has_parameter(call, P_BUFFER))
    return true;
  if (call_has_parameter(call, P_OP))
    return false;
  if (!call_row_is_collective(call->row) || call_has_parameter(call, P_OPEN_FILE))
    return true;
  const char* name = call_table_get_profiling_name(call->row->id);
  return strcasestr(name, is_send_side ? "gather" : "scatter") != nullptr;
}

/* Returns the new type, or nullptr if the arguments stay as they are: the later stages then reject the call, or access
 * at most the first element. */
static struct datatype* replace_type(struct call* call, const struct array_descriptor* section, bool is_send_side)
{
  enum role count = is_send_side ? P_SEND_COUNT : P_RECV_COUNT;
  enum role type_role = is_send_side ? P_SEND_TYPE : P_RECV_TYPE;
  struct datatype* type = datatype_from_handle(call_get_pointer(call, type_role));
  if (call_get_int(call, count) <= 0 || type == nullptr || !object_has_handle(type) || !type->is_committed)
    return nullptr;
  struct datatype* section_type = section_types_create_type(section, call_get_int(call, count), type);
  if (section_type == nullptr)
    return nullptr;
  call_set_int(call, count, 1);
  call_set_pointer(call, type_role, object_publish_handle(section_type));
  global_lock_acquire();
  handles_register_default(KIND_DATATYPE, (uintptr_t)section_type);
  global_lock_release();
  return section_type;
}

static void release_type(struct datatype* section_type)
{
  global_lock_acquire();
  handles_remove_default((uintptr_t)section_type);
  global_lock_release();
  object_release_handle(section_type);
}

[[gnu::noinline]] int sections_run_call(struct fortran_call* fortran_call, const uintptr_t* frame)
{
  struct call* call = &fortran_call->call;
  struct datatype* types[MAX_BUFFER_COUNT] = {};
  int type_count = 0;
  GSList* copies = nullptr;
  const uint8_t* positions = call->row->positions;
  for (int position = 1; ranks_get_current() != nullptr && position <= call->row->parameter_count; position++) {
    const struct array_descriptor* section = (const void*)fortran_call->arguments[position];
    if (fortran_call->signature->parameters[position].conversion != CONVERT_SECTION ||
        array_descriptor_is_contiguous(section))
      continue;
    bool is_send_side = position == positions[P_SEND_BUFFER];
    if (position != positions[P_PACKED_BUFFER] && has_own_type(call, is_send_side))
      types[type_count++] = replace_type(call, section, is_send_side);
    else
      call->arguments[position] = (machine_word)section_copies_add_copy(&copies, section, !is_send_side, frame);
  }

  int result = entry_points_run_fortran_call(call, frame);

  for (int i = 0; i < type_count; i++) {
    if (types[i] != nullptr)
      release_type(types[i]);
  }
  const MPI_Request* request = call_get_pointer(call, P_NEW_REQUEST);
  if (copies != nullptr)
    section_copies_finish_call(copies, request != nullptr ? *request : MPI_REQUEST_NULL);
  return result;
}
