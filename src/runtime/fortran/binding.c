#include "runtime/fortran/binding.h"

#include "runtime/fortran/array_arguments.h"
#include "runtime/fortran/legacy_constants.h"
#include "runtime/fortran/section_spans.h"
#include "runtime/fortran/sections.h"
#include "runtime/fortran/sentinels.h"
#include "runtime/intercept/entry_points.h"
#include "runtime/objects/fortran_ids.h"

static constexpr uint32_t SCALAR_OUTPUT_CONVERSIONS = 1U << CONVERT_HANDLE_VARIABLE | 1U << CONVERT_NEW_HANDLE |
                                                      1U << CONVERT_INDEX | 1U << CONVERT_INDICES |
                                                      1U << CONVERT_OUT_NARROW_ADDRESS | 1U << CONVERT_OUT_TOPOLOGY;

static machine_word get_argument(const machine_word* registers, const uintptr_t* frame, int index)
{
  return index < ARGUMENT_REGISTER_COUNT ? registers[index]
                                         : processor_get_stack_arguments(frame)[index - ARGUMENT_REGISTER_COUNT];
}

/* Sets `*has_gaps` for an array section that is not contiguous. */
static machine_word convert_scalar(struct fortran_call* call, int position, const uintptr_t* frame, bool* has_gaps)
{
  struct fortran_parameter parameter = call->signature->parameters[position];
  void* argument = (void*)call->arguments[position];
  machine_word* value = &call->values[position];
  switch (parameter.conversion) {
    case CONVERT_VALUE:
      return (machine_word) * (const MPI_Fint*)argument;
    case CONVERT_WIDE_VALUE:
      return *(const machine_word*)argument;
    case CONVERT_ERROR_CODE:
      return (machine_word)legacy_constants_read_error(*(const MPI_Fint*)argument, frame);
    case CONVERT_HANDLE:
      return (machine_word)fortran_ids_get_handle(parameter.kind, *(const MPI_Fint*)argument);
    case CONVERT_HANDLE_VARIABLE:
      *value = (machine_word)fortran_ids_get_handle(parameter.kind, *(const MPI_Fint*)argument);
      return (machine_word)value;
    case CONVERT_NEW_HANDLE:
    case CONVERT_OUT_NARROW_ADDRESS:
    case CONVERT_OUT_IGNORED:
      *value = 0;
      return (machine_word)value;
    case CONVERT_BUFFER:
      return (machine_word)sentinels_convert_buffer(argument);
    case CONVERT_SECTION:
      section_spans_repair_descriptor(argument, frame);
      *has_gaps |= !array_descriptor_is_contiguous(argument);
      [[fallthrough]];
    case CONVERT_SECTION_ADDRESS:
      return (machine_word)sentinels_convert_buffer((void*)((const struct array_descriptor*)argument)->first_element);
    case CONVERT_STATUS:
      return (machine_word)sentinels_convert_status(argument);
    case CONVERT_WEIGHTS:
      return (machine_word)sentinels_convert_weights(argument);
    case CONVERT_INDEX:
      *(MPI_Fint*)argument = MPI_UNDEFINED;
      return (machine_word)argument;
    case CONVERT_INDICES: /* their count precedes them */
      *(MPI_Fint*)call->arguments[position - 1] = MPI_UNDEFINED;
      return (machine_word)argument;
    case CONVERT_ATTRIBUTE_CALLBACK:
      return legacy_constants_convert_callback(argument);
    default:
      return (machine_word)argument;
  }
}

/* Fortran counts from 1. */
static void convert_indices(MPI_Fint* indices, int count)
{
  for (int i = 0; i < count; i++)
    indices[i] += indices[i] != MPI_UNDEFINED;
}

static void store_scalar(const struct fortran_call* call, int position, int result, const uintptr_t* frame)
{
  struct fortran_parameter parameter = call->signature->parameters[position];
  MPI_Fint* variable = (MPI_Fint*)call->arguments[position];
  machine_word value = call->values[position];
  switch (parameter.conversion) {
    case CONVERT_HANDLE_VARIABLE:
      array_arguments_update_handle(variable, parameter.kind, (void*)value);
      break;
    case CONVERT_NEW_HANDLE:
      *variable = fortran_ids_get_id(parameter.kind, (void*)value);
      break;
    case CONVERT_INDEX:
      convert_indices(variable, 1);
      break;
    case CONVERT_INDICES:
      convert_indices(variable, *(const MPI_Fint*)call->arguments[position - 1]);
      break;
    case CONVERT_OUT_NARROW_ADDRESS:
      if (array_arguments_has_output(call, result))
        *variable = (MPI_Fint)value;
      break;
    case CONVERT_OUT_TOPOLOGY:
      if (result == MPI_SUCCESS)
        *variable = legacy_constants_convert_topology(*variable, frame);
      break;
    default:
      break;
  }
}

HOT_PATH void binding_run_call(const struct fortran_signature* signature, const machine_word* registers,
                               const uintptr_t* frame)
{
  struct fortran_call call;
  call.signature = signature;
  call.call.row = &call_rows[signature->id];
  call.call.fortran_arguments = call.arguments;
  call.call.arguments[0] = call.call.arguments[1] = call.call.arguments[2] = 0; /* Fortran has no argc and argv */

  bool has_gaps = false;
  int index = 0;
  for (int position = signature->first_position; position <= signature->last_position; position++) {
    call.arguments[position] = get_argument(registers, frame, index++);
    call.call.arguments[position] = convert_scalar(&call, position, frame, &has_gaps);
  }
  MPI_Fint* error = signature->has_error_argument ? (MPI_Fint*)get_argument(registers, frame, index++) : nullptr;

  bool has_arrays = (signature->conversion_mask & ARRAY_CONVERSIONS) != 0;
  struct array_storage storage;
  if (has_arrays) {
    for (int position = signature->first_position; position <= signature->last_position; position++) {
      if ((STRING_CONVERSIONS >> signature->parameters[position].conversion & 1) != 0)
        call.values[position] = get_argument(registers, frame, index++); /* the lengths follow all arguments */
    }
    array_arguments_convert_all(&call, &storage);
  }

  int result = UNLIKELY(has_gaps) ? sections_run_call(&call, frame) : entry_points_run_fortran_call(&call.call, frame);

  if (has_arrays)
    array_arguments_store_all(&call, &storage, result);
  if ((signature->conversion_mask & SCALAR_OUTPUT_CONVERSIONS) != 0) {
    for (int position = signature->first_position; position <= signature->last_position; position++)
      store_scalar(&call, position, result, frame);
  }
  if (error != nullptr)
    *error = LIKELY(result == MPI_SUCCESS) ? MPI_SUCCESS : legacy_constants_convert_error(result, frame);
}
