#include "runtime/fortran/array_arguments.h"

#include "runtime/objects/communicator.h"
#include "runtime/objects/fortran_ids.h"

#include <string.h>

/* Exceeds each MPI_MAX_ constant, so that a Fortran string that is too short only truncates the result. */
static constexpr size_t MIN_OUTPUT_CAPACITY = 4096;

static void* allocate_copy(struct array_storage* storage, size_t byte_count)
{
  size_t word_count = byte_count / sizeof(machine_word) + 1;
  if (word_count > G_N_ELEMENTS(storage->words) - storage->used_count) {
    storage->heap_blocks = g_slist_prepend(storage->heap_blocks, g_malloc(byte_count));
    return storage->heap_blocks->data;
  }
  storage->used_count += word_count;
  return storage->words + storage->used_count - word_count;
}

/* Returns the length of the datatype array at `position` of an MPI_Alltoallw, or of its neighbourhood variant. */
static int count_peers(const struct call* call, int position)
{
  bool is_send_side = position == call->row->positions[P_SEND_TYPES];
  const struct communicator* communicator =
      ranks_get_current() != nullptr ? communicator_from_handle(call_get_pointer(call, P_COMM)) : nullptr;
  if (communicator == nullptr || !object_has_handle(communicator) ||
      (is_send_side && call_get_pointer(call, P_SEND_BUFFER) == MPI_IN_PLACE))
    return 0;
  if (!call_has_parameter(call, P_SEND_BYTE_DISPLACEMENTS))
    return communicator->peers->size;
  const struct neighbors* neighbors = communicator_get_neighbors(communicator);
  if (neighbors == nullptr)
    return 0;
  return is_send_side ? neighbors->destination_count : neighbors->source_count;
}

static size_t get_array_length(const struct call* call, int position)
{
  enum { MAX_DATATYPES_POSITION = 4 };
  if (call_has_parameter(call, P_SEND_TYPES))
    return (size_t)count_peers(call, position);
  int length = call->row->id == CALL_Type_get_contents ? (int)call->arguments[MAX_DATATYPES_POSITION]
                                                       : call_get_int(call, P_COUNT);
  return (size_t)MAX(length, 0);
}

static void* convert_array(struct fortran_call* call, struct array_storage* storage, int position)
{
  struct fortran_parameter parameter = call->signature->parameters[position];
  const MPI_Fint* elements = (const MPI_Fint*)call->arguments[position];
  size_t length = call->values[position] = get_array_length(&call->call, position);
  machine_word* copy = allocate_copy(storage, length * sizeof *copy);
  for (size_t i = 0; i < length; i++) {
    if (parameter.conversion == CONVERT_HANDLES)
      copy[i] = (machine_word)fortran_ids_get_handle(parameter.kind, elements[i]);
    else
      copy[i] = parameter.conversion == CONVERT_NEW_HANDLES ? 0 : (machine_word)elements[i];
  }
  return copy;
}

static char* convert_string(const struct fortran_call* call, struct array_storage* storage, int position)
{
  const char* start = (const char*)call->arguments[position];
  const char* end = start + call->values[position];
  while (end > start && end[-1] == ' ')
    end--;
  while (start < end && *start == ' ' && call->signature->parameters[position].conversion == CONVERT_STRING)
    start++;
  char* copy = allocate_copy(storage, (size_t)(end - start) + 1);
  *(char*)mempcpy(copy, start, (size_t)(end - start)) = '\0';
  return copy;
}

static char* allocate_output_string(struct fortran_call* call, struct array_storage* storage, int position)
{
  size_t capacity = MAX(call->values[position], MIN_OUTPUT_CAPACITY);
  machine_word* max_length = &call->call.arguments[position - 1];
  if (call->signature->id == CALL_Info_get)
    *max_length = (machine_word)MIN((intptr_t)*max_length, (intptr_t)capacity);
  return memset(allocate_copy(storage, capacity + 1), 0, capacity + 1);
}

[[gnu::flatten, gnu::noinline]] void array_arguments_convert_all(struct fortran_call* call,
                                                                 struct array_storage* storage)
{
  storage->used_count = 0;
  storage->heap_blocks = nullptr;
  for (int position = call->signature->first_position; position <= call->signature->last_position; position++) {
    enum conversion conversion = call->signature->parameters[position].conversion;
    machine_word* argument = &call->call.arguments[position];
    if (conversion == CONVERT_HANDLES || conversion == CONVERT_NEW_HANDLES || conversion == CONVERT_NARROW_ADDRESSES)
      *argument = (machine_word)convert_array(call, storage, position);
    else if (conversion == CONVERT_STRING || conversion == CONVERT_TEXT)
      *argument = (machine_word)convert_string(call, storage, position);
    else if (conversion == CONVERT_OUT_STRING)
      *argument = (machine_word)allocate_output_string(call, storage, position);
  }
}

bool array_arguments_has_output(const struct fortran_call* call, int result)
{
  const MPI_Fint* flag = call_get_pointer(&call->call, P_FLAG);
  return result == MPI_SUCCESS && (flag == nullptr || *flag != 0);
}

void array_arguments_update_handle(MPI_Fint* variable, enum kind kind, const void* handle)
{
  if (handle == (kind == KIND_DATATYPE ? MPI_DATATYPE_NULL : nullptr) && *variable != fortran_ids_get_null_id(kind))
    *variable = fortran_ids_get_null_id(kind);
}

static void store_handles(const struct fortran_call* call, int position)
{
  struct fortran_parameter parameter = call->signature->parameters[position];
  MPI_Fint* variables = (MPI_Fint*)call->arguments[position];
  void* const* handles = (void* const*)call->call.arguments[position];
  for (size_t i = 0; i < call->values[position]; i++) {
    if (parameter.kind == KIND_REQUEST)
      array_arguments_update_handle(&variables[i], KIND_REQUEST, handles[i]);
    else if (parameter.conversion == CONVERT_NEW_HANDLES && handles[i] != nullptr)
      variables[i] = fortran_ids_get_id(parameter.kind, handles[i]);
  }
}

static void store_string(const struct fortran_call* call, int position)
{
  const char* string = (const char*)call->call.arguments[position];
  size_t capacity = call->values[position];
  size_t length = strnlen(string, capacity);
  memset(mempcpy((char*)call->arguments[position], string, length), ' ', capacity - length);
}

[[gnu::flatten, gnu::noinline]] void array_arguments_store_all(const struct fortran_call* call,
                                                               struct array_storage* storage, int result)
{
  for (int position = call->signature->first_position; position <= call->signature->last_position; position++) {
    enum conversion conversion = call->signature->parameters[position].conversion;
    if (conversion == CONVERT_HANDLES || conversion == CONVERT_NEW_HANDLES)
      store_handles(call, position);
    else if (conversion == CONVERT_OUT_STRING && array_arguments_has_output(call, result))
      store_string(call, position);
  }
  if (UNLIKELY(storage->heap_blocks != nullptr))
    g_slist_free_full(storage->heap_blocks, g_free);
}
